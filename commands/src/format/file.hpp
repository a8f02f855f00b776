#pragma once

#include <tock/commands/save.hpp>
#include <tock/core/result.hpp>

#include "core_support.hpp"

#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tock::detail {

struct CloseFile {
  void operator()(std::FILE* file) const noexcept { static_cast<void>(std::fclose(file)); }
};
using FileHandle = std::unique_ptr<std::FILE, CloseFile>;

/// A file or a stretch of memory, read at any offset. Errors are `io_failure`, and name it.
class ByteSource {
 public:
  [[nodiscard]] static Result<ByteSource> open(const std::string& path);
  /// The bytes must outlive it.
  explicit ByteSource(std::string_view bytes) : name_{"the saved bytes"}, size_{bytes.size()}, memory_{bytes} {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }

  /// Requires that the stretch is within `size`.
  [[nodiscard]] Result<void> read(std::uint64_t offset, std::size_t size, Bytes& into) const;

 private:
  std::string name_;
  std::uint64_t size_;
  std::string_view memory_;
  FileHandle file_;
};

/// Whether both paths lead to one file that exists.
[[nodiscard]] bool is_same_file(const std::string& one, const std::string& other);

/// A file that is written from start to end. Errors are `io_failure`, and name it.
class OutputFile {
 public:
  [[nodiscard]] static Result<OutputFile> create(const std::string& path);

  /// Hands the bytes to the system, so that they outlast a crash of the process.
  [[nodiscard]] Result<void> write(std::string_view bytes);
  /// Waits until they are on the disk.
  [[nodiscard]] Result<void> close();

 private:
  friend Result<void> replace_file(const std::string& path, std::span<const std::string_view> pieces);

  OutputFile(std::string path, FileHandle file) noexcept : path_{std::move(path)}, file_{std::move(file)} {}

  std::string path_;
  FileHandle file_;
};

}  // namespace tock::detail
