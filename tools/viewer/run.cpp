#include "run.hpp"

#include "sample.hpp"
#include "tally.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace tock::view {

namespace {

constexpr std::size_t most_mebibytes = 128;

struct TicksInLog {
  explicit TicksInLog(const std::vector<std::uint64_t>& ticks, std::uint64_t start)
      : first{ticks.empty() ? start : std::ranges::min(ticks)}, last{ticks.empty() ? start : ticks.back()} {}

  std::uint64_t first;
  std::uint64_t last;
};

class RunReader {
 public:
  RunReader(Playback& log, Selection& selection)
      : log_{&log},
        selection_{&selection},
        range_{log.ticks(), log.tick()},
        sample_{selection.entities, selection.favourites} {}

  Result<Run> read() {
    program::Progress progress;
    if (selection_->ticks.front() > range_.first) {
      progress.show(fmt::format("seeking tick {}", selection_->ticks.front()));
      // Without such a tick, or with damage before it, playing on finds that out.
      static_cast<void>(log_->seek_run(selection_->ticks.front()));
    }
    for (bool has_record = !log_->is_undone() || advance();
         has_record && log_->tick() <= selection_->ticks.back() && tally_.rows() <= most_ticks + 1;
         has_record = advance()) {
      if (log_->tick() >= selection_->ticks.front()) add_row();
      program::show_progress(progress, *log_);
      if (sample_.bytes() <= most_mebibytes << 20U) continue;
      return Error{
          .code = ErrorCode::limit_exceeded,
          .detail = fmt::format("the page would take over {} MiB for one log. Ask for fewer --entities or --frames",
                                most_mebibytes)};
    }
    run_.ticks = tally_.rows();
    run_.unseen_favourites = sample_.unseen_favourites();
    // Its folders may name a person, and a page gets passed around.
    const std::string name = std::filesystem::path{log_->info().path}.filename().string();
    run_.json =
        fmt::format(R"({{"name":{},"firstTick":{},"lastTick":{},"isDamaged":{},"inputsOnly":{},{},"frames":{},{}}})",
                    json_string(name), range_.first, range_.last, run_.damage.has_value(), log_->info().inputs_only,
                    tally_.json(), frames_.json(), sample_.finish());
    return std::move(run_);
  }

 private:
  /// Goes to the next state that no restore undoes. False if there is none.
  bool advance() {
    do {
      const Result<bool> moved = log_->next();
      if (!moved) run_.damage = moved.error();
      if (!moved.value_or(false)) return false;
    } while (log_->kind() == RecordKind::restore || log_->is_undone());
    return true;
  }

  void add_row() {
    const std::uint64_t tick = log_->tick();
    // The closing record repeats the last tick, unless direct calls came after that.
    const bool is_closing = log_->kind() == RecordKind::stop;
    if (is_closing && last_checksum_ && (!log_->has_state() || last_checksum_ == log_->checksum()) &&
        log_->entries().empty()) {
      return;
    }
    last_checksum_ = log_->checksum();
    tally_.add_row(*log_);
    sample_.add_entries(*log_);

    const std::vector<std::uint64_t>& ticks = selection_->ticks;
    const std::size_t step =
        static_cast<std::size_t>(std::ranges::lower_bound(ticks, tick) - ticks.begin()) / selection_->stride;
    const bool is_due = last_step_ != step || tick == std::min(selection_->ticks.back(), range_.last) ||
                        selection_->focus == tick || selection_->focus == tick + 1;
    if (!is_due || log_->state() == nullptr) return;
    last_step_ = step;
    add_frame(*log_->state());
  }

  void add_frame(const SavedState& state) {
    if (!selection_->up) selection_->up = wider_axis(state);
    const std::size_t followed = sample_.add_frame(*log_);
    const bool is_sampled = followed != state.entity_count();
    run_.is_sampled = run_.is_sampled || is_sampled;
    ++run_.frames;
    frames_.add(fmt::format(R"({{"row":{},"followed":{},"checksum":"{}","overview":{}}})", tally_.rows() - 1, followed,
                            program::hex(log_->checksum()),
                            overview_json(state, selection_->up.value_or(Axis::y), is_sampled)));
  }

  Playback* log_;
  Selection* selection_;
  TicksInLog range_;
  Tally tally_;
  Sample sample_;
  JsonList frames_;
  std::optional<std::size_t> last_step_;
  std::optional<std::uint64_t> last_checksum_;
  Run run_;
};

}  // namespace

Result<Run> read_run(Playback& log, Selection& selection) { return RunReader{log, selection}.read(); }

}  // namespace tock::view
