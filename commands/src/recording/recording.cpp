#include <tock/commands/recording.hpp>

#include "log_writer.hpp"

#include <utility>

namespace tock {

namespace {

Result<void> check_start(World& world, const RecordOptions& options) {
  if (options.key_interval == 0)
    return Error{.code = ErrorCode::invalid_argument, .detail = "the key interval must be at least one tick"};
  return detail::LogRecorder::check(detail::Engine::of(world));
}

}  // namespace

Result<Recording> Recording::to_file(World& world, const std::string& path, const RecordOptions& options) {
  if (Result<void> allowed = check_start(world, options); !allowed) return std::move(allowed).error();
  auto started = detail::LogWriter::to_file(detail::Engine::of(world), path, options);
  if (!started) return std::move(started).error();
  (*started)->write_notices();
  return Recording{std::move(*started)};
}

Result<Recording> Recording::in_memory(World& world, std::uint32_t ticks, const RecordOptions& options) {
  if (ticks == 0 || options.memory_limit == 0)
    return Error{.code = ErrorCode::invalid_argument,
                 .detail = "a flight recorder keeps at least one tick and one byte"};
  if (Result<void> allowed = check_start(world, options); !allowed) return std::move(allowed).error();
  auto started = detail::LogWriter::in_memory(detail::Engine::of(world), ticks, options);
  if (!started) return std::move(started).error();
  return Recording{std::move(*started)};
}

Recording::Recording(detail::Box<detail::LogWriter> writer) noexcept : writer_{std::move(writer)} {}
Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;

Result<void> Recording::write(const std::string& path) {
  return writer_->write([&](std::span<const std::string_view> pieces) { return detail::replace_file(path, pieces); });
}

Result<void> Recording::finish() { return writer_->finish(); }

}  // namespace tock
