// The playback folder sets a world to the ticks of a log, and applies its inputs again. It may use save and all below
// that.
#include <tock/commands/playback.hpp>

#include "format/log_reader.hpp"
#include "save/loader.hpp"

#include <utility>

namespace tock {

Result<Playback> Playback::open(const std::string& path) {
  Result<std::unique_ptr<detail::LogReader>> reader = detail::LogReader::open(path);
  if (!reader) return std::move(reader).error();
  return Playback{std::move(*reader)};
}

Playback::Playback(std::unique_ptr<detail::LogReader> reader) noexcept : reader_{std::move(reader)} {}
Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

Result<bool> Playback::next() { return reader_->next(); }
Result<void> Playback::seek(std::uint64_t tick) { return reader_->seek(tick); }

std::uint64_t Playback::tick() const noexcept { return reader_->head().tick; }
std::uint64_t Playback::checksum() const noexcept { return reader_->head().checksum; }
std::uint64_t Playback::strict_hash() const noexcept { return reader_->head().strict_hash; }
bool Playback::has_state() const noexcept { return reader_->contents() != nullptr; }

Result<LoadReport> Playback::load_into(World& world, const Migrations& migrations) const {
  if (has_state()) return detail::load_contents(world, *reader_->contents(), detail::Internals::of(migrations));
  return Error{.code = ErrorCode::invalid_argument,
               .detail = "the log has only the inputs and hashes of tick " + std::to_string(tick())};
}

}  // namespace tock
