#include "run.hpp"

#include "tally.hpp"
#include "tracks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tock::view {

namespace {

constexpr std::size_t most_mebibytes = 128;
constexpr std::size_t most_entry_bytes = std::size_t{256} << 20U;

class RunReader {
 public:
  RunReader(Playback& log, Facts facts, Selection& selection)
      : log_{&log}, facts_{std::move(facts)}, selection_{&selection}, tracks_{2 * selection.entities} {}

  Result<Run> read(const std::function<void()>& on_record) {
    // Without such a tick, or with damage before it, playing on finds that out.
    if (selection_->ticks.front() > facts_.first_tick)
      static_cast<void>(log_->seek_last_run(selection_->ticks.front()));
    for (bool has_record = !log_->is_undone() || next_standing(*log_, facts_.damage);
         has_record && log_->tick() <= selection_->ticks.back() && tally_.rows() <= most_ticks + 1;
         has_record = next_standing(*log_, facts_.damage)) {
      if (log_->tick() >= selection_->ticks.front()) add_row();
      on_record();
      if (tracks_.bytes() <= most_mebibytes << 20U) continue;
      return Error{
          .code = ErrorCode::limit_exceeded,
          .detail = fmt::format("the page would take over {} MiB for one log. Ask for fewer --entities or --frames",
                                most_mebibytes)};
    }
    write_histories();
    JsonList favourites;
    for (const Entity entity : selection_->favourites) {
      favourites.add(json_string(to_string(entity)));
      if (!tracks_.has(entity)) run_.unseen_favourites.push_back(entity);
    }
    run_.ticks = tally_.rows();
    run_.damage = facts_.damage;
    run_.json = fmt::format(R"({{{},{},"frames":{},"favourites":{},{}}})", facts_.json(), tally_.json(), frames_.json(),
                            favourites.json(), tracks_.finish(kinds_));
    return std::move(run_);
  }

 private:
  void add_row() {
    const std::uint64_t tick = log_->tick();
    // The closing record repeats the last tick, unless direct calls came after that.
    const bool is_closing = log_->kind() == RecordKind::stop;
    if (is_closing && last_checksum_ && (!log_->has_state() || last_checksum_ == log_->checksum()) &&
        log_->entries().empty()) {
      return;
    }
    last_checksum_ = log_->checksum();
    TickNotes notes;
    add_record(notes, *log_);
    tally_.add_row(notes);
    kinds_.learn(notes);
    entry_bytes_ += entries_.emplace_back(tick, log_->entries()).second.size_bytes();
    if (entry_bytes_ > most_entry_bytes) write_histories();

    const std::vector<std::uint64_t>& ticks = selection_->ticks;
    const std::size_t step =
        static_cast<std::size_t>(std::ranges::lower_bound(ticks, tick) - ticks.begin()) / selection_->stride;
    const bool is_due = last_step_ != step || tick == std::min(selection_->ticks.back(), facts_.last_tick) ||
                        selection_->focus == tick || selection_->focus == tick + 1;
    if (!is_due || log_->state() == nullptr) return;
    last_step_ = step;
    add_frame(*log_->state());
  }

  void add_frame(const SavedState& state) {
    if (!selection_->up) selection_->up = wider_axis(state);
    kinds_.learn(state);
    const Census census{state, selection_->entities};
    const std::size_t followed = tracks_.add_frame(state, census, census.sample(selection_->favourites));
    write_histories();
    run_.is_sampled = run_.is_sampled || followed != state.entity_count();
    ++run_.frames;
    frames_.add(frame_json(state, tally_.rows() - 1, followed, log_->checksum(),
                           places_in(state, {selection_->up.value_or(Axis::y)})));
  }

  void write_histories() {
    for (const auto& kept : entries_) {
      kept.second.each([&, tick = kept.first](const LogEntry& entry) {
        tracks_.tell(entry.entity, tick, entry);
        for (const Entity other : entry.related) {
          if (other != entry.entity) tracks_.tell(other, tick, entry);
        }
      });
    }
    entries_.clear();
    entry_bytes_ = 0;
  }

  Playback* log_;
  Facts facts_;
  Selection* selection_;
  Tally tally_;
  Kinds kinds_;
  Tracks tracks_;
  JsonList frames_;
  /// Those since the last frame, since who they concern may be known only at the next.
  std::vector<std::pair<std::uint64_t, LogEntries>> entries_;
  std::size_t entry_bytes_ = 0;
  std::optional<std::size_t> last_step_;
  std::optional<std::uint64_t> last_checksum_;
  Run run_;
};

}  // namespace

Result<Run> read_run(Playback& log, Facts facts, Selection& selection, const std::function<void()>& on_record) {
  return RunReader{log, std::move(facts), selection}.read(on_record);
}

}  // namespace tock::view
