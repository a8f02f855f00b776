#include "file.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#if defined(_WIN32)
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace tock::detail {

namespace {

namespace fs = std::filesystem;

fs::path path_of(const std::string& text) { return std::u8string{text.begin(), text.end()}; }

std::string text_of(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

Error io_failure(const std::string& path, const char* action, const std::string& cause) {
  return {.code = ErrorCode::io_failure, .detail = path + ": cannot be " + action + ": " + cause};
}

Error last_io_failure(const std::string& path, const char* action) {
  return io_failure(path, action, std::generic_category().message(errno));
}

#if defined(_WIN32)

FileHandle open_file(const std::string& path, bool writes) {
  return FileHandle{_wfopen(path_of(path).c_str(), writes ? L"wb" : L"rb")};
}
bool seek_to(std::FILE* file, std::uint64_t offset) {
  return _fseeki64(file, static_cast<long long>(offset), SEEK_SET) == 0;
}
bool sync_file(std::FILE* file) { return _commit(_fileno(file)) == 0; }
void sync_directory(const fs::path& /*directory*/) {}

#else

FileHandle open_file(const std::string& path, bool writes) {
  return FileHandle{std::fopen(path.c_str(), writes ? "wb" : "rb")};
}
bool seek_to(std::FILE* file, std::uint64_t offset) { return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0; }
/// A pipe or a device has nothing to wait for.
bool sync_file(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL; }

/// Makes a rename outlast a loss of power. If it fails, the old file or the new one is there all the same.
void sync_directory(const fs::path& directory) {
  const int handle = ::open(directory.c_str(), O_RDONLY);
  if (handle < 0) return;
  fsync(handle);
  ::close(handle);
}

#endif

}  // namespace

Result<ByteSource> ByteSource::open(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path_of(path), error);
  if (error)
    return io_failure(path, "read", error == std::errc::not_supported ? "it is no regular file" : error.message());
  ByteSource source{std::string_view{}};
  source.file_ = open_file(path, false);
  if (!source.file_) return last_io_failure(path, "read");
  source.name_ = path;
  source.size_ = size;
  return source;
}

Result<void> ByteSource::read(std::uint64_t offset, std::size_t size, Bytes& into) const {
  if (!file_) {
    into = memory_.substr(static_cast<std::size_t>(offset), size);
    return {};
  }
  into.resize(size);
  if (seek_to(file_.get(), offset) && std::fread(into.data(), 1, size, file_.get()) == size) return {};
  return std::feof(file_.get()) != 0 ? io_failure(name_, "read", "it has become shorter")
                                     : last_io_failure(name_, "read");
}

Result<OutputFile> OutputFile::create(const std::string& path) {
  FileHandle file = open_file(path, true);
  if (!file) return last_io_failure(path, "written");
  return OutputFile{path, std::move(file)};
}

Result<void> OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size() && std::fflush(file_.get()) == 0)
    return {};
  return last_io_failure(path_, "written");
}

Result<void> OutputFile::close() {
  if (sync_file(file_.get()) && std::fclose(file_.release()) == 0) return {};
  return last_io_failure(path_, "written");
}

Result<void> replace_file(const std::string& path, std::span<const std::string_view> pieces) {
  std::error_code error;
  // A link keeps pointing at the save.
  const fs::path target = fs::weakly_canonical(fs::absolute(path_of(path), error), error);
  if (error) return io_failure(path, "written", error.message());
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) return io_failure(path, "replaced", "it is no regular file");

  const std::string draft = text_of(target) + ".part";
  Result<OutputFile> file = OutputFile::create(draft);
  if (!file) return std::move(file).error();
  if (fs::exists(old)) fs::permissions(path_of(draft), old.permissions(), error);
  Result<void> written;
  for (const std::string_view piece : pieces) written = written.and_then([&] { return file->write(piece); });
  written = written.and_then([&] { return file->close(); });
  if (written) {
    fs::rename(path_of(draft), target, error);
    if (error) written = io_failure(path, "replaced", error.message());
  }
  written ? sync_directory(target.parent_path()) : static_cast<void>(fs::remove(path_of(draft), error));
  return written;
}

}  // namespace tock::detail
