// The playback folder sets a world to the ticks of a log, and applies its entries again. It may use save and all below
// that.
#include <tock/commands/playback.hpp>

#include "command_replay.hpp"
#include "format/undone_frames.hpp"
#include "save/loader.hpp"

#include <utility>

namespace tock {

struct detail::PlaybackState {
  std::unique_ptr<LogReader> log;
  std::optional<UndoneFrames> undone{};
  /// Tells which world `replay_into` last brought to a record. No later world can have the same.
  std::weak_ptr<const WorldAllocators> replayed_world{};
  std::uint64_t replayed_sequence = 0;
  std::uint64_t replayed_tick = 0;

  [[nodiscard]] const FrameHead& head() const noexcept { return log->head(); }
};

namespace {

/// The reader has no types only if its file changed while it was read.
std::shared_ptr<const SavedTypes> types_of(const detail::Contents* contents) {
  static const SavedTypes none;
  return contents != nullptr ? contents->shared_types()
                             : std::shared_ptr<const SavedTypes>{std::shared_ptr<void>{}, &none};
}

}  // namespace

Result<Playback> Playback::open(const std::string& path) { return open(path, SaveTail::refused); }

Result<Playback> Playback::open(const std::string& path, SaveTail tail) {
  Result<std::unique_ptr<detail::LogReader>> log = detail::LogReader::open(path, tail);
  if (!log) return std::move(log).error();
  return Playback{std::make_unique<detail::PlaybackState>(detail::PlaybackState{std::move(*log)})};
}

Playback::Playback(detail::Box<detail::PlaybackState> state) noexcept : state_{std::move(state)} {}
Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

LogInfo Playback::info() const {
  const detail::LogReader& log = *state_->log;
  return {.path = log.source().name(),
          .size = log.source().size(),
          .format_version = log.file().format_version,
          .simulation_version = log.file().simulation_version,
          .is_save = log.file().kind == detail::FileKind::save,
          .inputs_only = log.head().inputs_only};
}

std::vector<std::uint64_t> Playback::ticks() const {
  std::vector<std::uint64_t> ticks;
  scan_frames(state_->log->source(), state_->log->file(), nullptr, [&](const detail::FrameHead& head) {
    ticks.push_back(head.tick);
    return true;
  });
  return ticks;
}

Result<bool> Playback::next() { return state_->log->next(); }

Result<bool> Playback::previous() {
  state_->undone.reset();
  return state_->log->previous();
}

Result<void> Playback::seek(std::uint64_t tick) {
  state_->undone.reset();
  return state_->log->seek(tick);
}

Result<void> Playback::seek_last_run(std::uint64_t tick) {
  state_->undone.reset();
  return state_->log->seek(tick, true);
}

RecordKind Playback::kind() const noexcept { return state_->head().kind; }
std::uint64_t Playback::tick() const noexcept { return state_->head().tick; }
bool Playback::is_key_frame() const noexcept { return state_->head().is_key; }
std::uint64_t Playback::position() const noexcept { return state_->head().end(); }

bool Playback::is_undone() {
  if (!state_->undone) state_->undone.emplace(*state_->log);
  return state_->undone->is_undone();
}

bool Playback::has_checksum() const noexcept { return state_->head().hashes == detail::FrameHashes::both; }
std::uint64_t Playback::checksum() const noexcept { return state_->head().checksum; }
std::uint64_t Playback::strict_hash() const noexcept { return state_->head().strict_hash; }

bool Playback::has_state() const noexcept { return state() != nullptr; }
const SavedState* Playback::state() const noexcept { return state_->log->contents(); }
const SavedTypes& Playback::types() const noexcept { return *types_of(state_->log->last_contents()); }

LogEntries Playback::entries() const {
  return detail::Internals::make<LogEntries>(std::string{state_->log->entries()},
                                             types_of(state_->log->last_contents()));
}

std::optional<LogEntries> Playback::unfinished_tick() const {
  const std::unique_ptr<detail::LogReader::Unfinished> tick = state_->log->unfinished();
  if (!tick) return std::nullopt;
  return detail::Internals::make<LogEntries>(std::move(tick->inputs), tick->types->shared_types());
}

Result<LoadReport> Playback::load_into(World& world, const Migrations& migrations) const {
  if (has_state()) return detail::load_contents(world, *state_->log->contents(), detail::Internals::of(migrations));
  return Error{.code = ErrorCode::invalid_argument,
               .detail = "the log has only the inputs and hashes of tick " + std::to_string(tick()) +
                         ". Use seek_log, which runs the game there"};
}

Result<void> Playback::replay_into(World& world) {
  const std::shared_ptr<detail::WorldAllocators>& identity = detail::Engine::of(world).allocators;
  const bool has_previous_state = std::exchange(state_->replayed_world, {}).lock() == identity &&
                                  state_->replayed_sequence + 1 == state_->head().sequence &&
                                  state_->replayed_tick == world.tick();
  return detail::replay_commands(world, *state_->log, has_previous_state).transform([&] {
    state_->replayed_world = identity;
    state_->replayed_sequence = state_->head().sequence;
    state_->replayed_tick = tick();
  });
}

}  // namespace tock
