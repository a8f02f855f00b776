#include "frame.hpp"

#include <tock/core/hash.hpp>
#include <tock/core/version.hpp>

#include "contents.hpp"
#include "delta.hpp"

#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>

static_assert(ZSTD_VERSION_NUMBER >= 10400, "Tock needs Zstandard 1.4 or later");

namespace tock::detail {

namespace {

constexpr std::array<std::string_view, 2> magics{"TOCKLOG\n", "TOCKSAV\n"};
constexpr std::array<std::string_view, 5> frame_tags{"STRT", "TICK", "REST", "STOP", "SAVE"};
constexpr std::uint32_t has_state_flag = 1;
constexpr std::uint32_t key_flag = 2;
constexpr std::uint32_t inputs_only_flag = 4;

void seal(Bytes& head) { put(head, stable_hash(head)); }

bool is_sealed(std::string_view head) noexcept {
  const std::size_t body = head.size() - sizeof(std::uint64_t);
  return stable_hash(head.substr(0, body)) == load_number<std::uint64_t>(&head[body]);
}

Error incompatible_at(const ByteSource& source, std::uint64_t offset, const std::string& cause) {
  Error error = damaged_at(source, offset, cause);
  error.code = ErrorCode::incompatible_file;
  return error;
}

Error zstd_out_of_memory() { return {.code = ErrorCode::limit_exceeded, .detail = "there is no memory for Zstandard"}; }

}  // namespace

Error damaged_at(const ByteSource& source, std::uint64_t offset, const std::string& cause) {
  return damaged(source.name() + ": at offset " + std::to_string(offset) + ": " + cause);
}

Bytes encode_file_head(FileKind kind) {
  Bytes head{magics[static_cast<std::size_t>(kind)]};
  put(head, format_version);
  put(head, simulation_version);
  seal(head);
  return head;
}

Result<FileHead> read_file_head(const ByteSource& source) {
  Bytes head;
  if (Result<void> read = source.read(0, std::min<std::size_t>(FileHead::size, source.size()), head); !read)
    return std::move(read).error();
  const std::string_view start = std::string_view{head}.substr(0, magics[0].size());
  const auto magic = std::ranges::find_if(magics, [&](std::string_view each) { return each.starts_with(start); });
  if (magic == magics.end()) return incompatible_at(source, 0, "this is no Tock log or saved world");
  if (head.size() < FileHead::size)
    return damaged_at(source, head.size(), head.empty() ? "the file is empty" : "the file ends inside its header");
  if (!is_sealed(head)) return damaged_at(source, 0, "the file's header fails its checksum");
  const auto version = load_number<std::uint32_t>(&head[8]);
  if (version != format_version) {
    return incompatible_at(source, 8,
                           "its format is version " + std::to_string(version) +
                               ", and this release reads up to version " + std::to_string(format_version));
  }
  return FileHead{static_cast<FileKind>(magic - magics.begin()), load_number<std::uint32_t>(&head[12])};
}

Result<std::optional<FrameHead>> read_frame_head(const ByteSource& source, const FrameHead* previous) {
  const std::uint64_t offset = previous != nullptr ? previous->end() : FileHead::size;
  const auto fault = [&](const char* cause) { return damaged_at(source, offset, cause); };
  const std::uint64_t left = source.size() - offset;
  if (previous != nullptr && previous->is_last()) {
    if (left != 0) return fault("there are bytes after the last record");
    return std::optional<FrameHead>{};
  }
  if (left < FrameHead::size)
    return fault(left == 0 ? "the file is cut short: it has no closing record"
                           : "the file is cut short inside a record");
  Bytes bytes;
  if (Result<void> read = source.read(offset, FrameHead::size, bytes); !read) return std::move(read).error();
  if (!is_sealed(bytes)) return fault("a record's header fails its checksum");

  ByteReader reader{bytes};
  const auto tag = std::ranges::find(frame_tags, reader.take(4));
  const auto flags = reader.get<std::uint32_t>();
  const FrameHead head{static_cast<FrameKind>(tag - frame_tags.begin()),
                       (flags & has_state_flag) != 0,
                       (flags & key_flag) != 0,
                       (flags & inputs_only_flag) != 0,
                       reader.get<std::uint64_t>(),
                       reader.get<std::uint64_t>(),
                       reader.get<std::uint64_t>(),
                       reader.get<std::uint64_t>(),
                       reader.get<std::uint32_t>(),
                       reader.get<std::uint32_t>(),
                       reader.get<std::uint64_t>(),
                       offset};
  if (tag == frame_tags.end() || flags >= 2 * inputs_only_flag || (head.is_key && !head.has_state))
    return fault("a record is of no known kind");
  if (previous != nullptr ? head.sequence != previous->sequence + 1 : !head.is_key)
    return fault("a record is missing, or out of order");
  if (head.plain_size > most_bytes || head.stored_size > ZSTD_compressBound(head.plain_size))
    return fault("a record is past the limit of 2 GiB, or longer than its contents allow");
  if (head.stored_size > left - FrameHead::size) return fault("the file is cut short inside a record");
  return std::optional{head};
}

FramePacker::FramePacker() : context_{std::shared_ptr<ZSTD_CCtx>{ZSTD_createCCtx(), &ZSTD_freeCCtx}} {}

Result<void> FramePacker::pack(FrameHead head, std::string_view payload, Bytes& frame) {
  if (payload.size() > most_bytes)
    return Error{.code = ErrorCode::limit_exceeded, .detail = "one record holds at most 2 GiB"};
  std::size_t size = 0;
  if (!payload.empty()) {
    constexpr int level = 1;
    room_.resize(std::max(room_.size(), ZSTD_compressBound(payload.size())));
    if (!context_) return zstd_out_of_memory();
    size = ZSTD_compressCCtx(static_cast<ZSTD_CCtx*>(context_.get()), room_.data(), room_.size(), payload.data(),
                             payload.size(), level);
    if (ZSTD_isError(size) != 0) return zstd_out_of_memory();
  }
  const std::string_view stored{room_.data(), size};
  frame = frame_tags[static_cast<std::size_t>(head.kind)];
  put(frame,
      (head.has_state ? has_state_flag : 0) | (head.is_key ? key_flag : 0) | (head.inputs_only ? inputs_only_flag : 0));
  for (const std::uint64_t number : {head.sequence, head.tick, head.checksum, head.strict_hash}) put(frame, number);
  put(frame, static_cast<std::uint32_t>(stored.size()));
  put(frame, static_cast<std::uint32_t>(payload.size()));
  put(frame, stable_hash(stored));
  seal(frame);
  frame += stored;
  return {};
}

FrameUnpacker::FrameUnpacker() : context_{std::shared_ptr<ZSTD_DCtx>{ZSTD_createDCtx(), &ZSTD_freeDCtx}} {}

Result<void> FrameUnpacker::unpack(const ByteSource& source, const FrameHead& head, Bytes& payload) {
  if (Result<void> read = source.read(head.offset + FrameHead::size, head.stored_size, stored_); !read) return read;
  if (stable_hash(stored_) != head.payload_hash) return damaged_at(source, head.offset, "a record fails its checksum");
  payload.clear();
  if (stored_.empty() && head.plain_size == 0) return {};
  if (!context_) return zstd_out_of_memory();

  auto* const context = static_cast<ZSTD_DCtx*>(context_.get());
  ZSTD_DCtx_reset(context, ZSTD_reset_session_only);
  // Or a frame of ten bytes could ask for 128 MiB. Zstandard's older kinds of frame do not obey this.
  constexpr int window_bits = 23;
  ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, window_bits);
  if (ByteReader{stored_}.get<std::uint32_t>() != ZSTD_MAGICNUMBER)
    return damaged_at(source, head.offset, "a record is no Zstandard frame");
  ZSTD_inBuffer in{stored_.data(), stored_.size(), 0};
  ZSTD_outBuffer out{nullptr, 0, 0};
  // The room grows with what really comes out, and not with what the header claims.
  constexpr std::size_t least_room = 65'536;
  std::size_t state = 1;
  while (state != 0 && ZSTD_isError(state) == 0 && out.pos == out.size && out.size <= head.plain_size) {
    payload.resize(
        std::min(std::size_t{head.plain_size} + 1, std::max({least_room, 2 * out.size, payload.capacity()})));
    out = {payload.data(), payload.size(), out.pos};
    state = ZSTD_decompressStream(context, &out, &in);
  }
  payload.resize(out.pos);
  if (state == 0 && out.pos == head.plain_size && in.pos == in.size) return {};
  if (ZSTD_getErrorCode(state) == ZSTD_error_memory_allocation) return zstd_out_of_memory();
  if (ZSTD_getErrorCode(state) == ZSTD_error_frameParameter_windowTooLarge)
    return damaged_at(source, head.offset, "a record needs a window of more than 8 MiB");
  return damaged_at(source, head.offset, "a record does not decompress to its stated size");
}

}  // namespace tock::detail
