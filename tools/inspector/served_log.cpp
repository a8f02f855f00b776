#include "served_log.hpp"

#include <algorithm>
#include <utility>

namespace tock::view {

namespace {

std::vector<std::uint64_t> ascending_ticks(const Playback& log) {
  std::vector<std::uint64_t> ticks = log.ticks();
  ticks.push_back(log.tick());
  std::ranges::sort(ticks);
  ticks.erase(std::unique(ticks.begin(), ticks.end()), ticks.end());
  return ticks;
}

/// As many as take a second or two to read.
std::size_t window_size_for(const Playback& log, std::size_t ticks) {
  constexpr std::uint64_t bytes = std::uint64_t{64} << 20U;
  return static_cast<std::size_t>(std::clamp<std::uint64_t>(bytes / (1 + log.info().size / ticks), 100, 2000));
}

std::vector<detail::TableUse> tables_in(const SavedState& state) {
  std::vector<detail::TableUse> tables;
  for (const SavedGroup& group : state.groups()) {
    detail::TableUse& table =
        tables.emplace_back(detail::TableUse{Kinds::signature_of(group), group.size(), group.size() * sizeof(Entity)});
    for (const SavedColumn& column : group.columns) {
      const std::optional<std::size_t> width = column.type->layout.size;
      table.bytes += width.value_or(0) * group.size();
      for (std::size_t row = 0; !width && row < group.size(); ++row) table.bytes += column[row].bytes().size();
    }
  }
  return tables;
}

}  // namespace

ServedLog::ServedLog(Playback log)
    : log_{std::move(log)},
      ticks_{ascending_ticks(log_)},
      window_size_{window_size_for(log_, ticks_.size())},
      excerpt_{Facts::of(log_)} {}

Result<void> ServedLog::read_window(std::size_t window, std::size_t first) {
  const std::uint64_t last_tick = ticks_[std::min((window + 1) * window_size_, ticks_.size()) - 1];
  if (Result<void> found = log_.info().is_save ? Result<void>{} : log_.seek_last_run(ticks_[first]); !found)
    return found;
  std::vector<std::shared_ptr<const TickNotes>> rows;
  std::shared_ptr<TickNotes> row;
  std::optional<Error> damage;
  for (bool has_record = !log_.is_undone() || next_standing(log_, damage); has_record && log_.tick() <= last_tick;
       has_record = next_standing(log_, damage)) {
    // The direct calls after the last tick count with that tick.
    if (!row || row->tick != log_.tick()) rows.push_back(row = std::make_shared<TickNotes>());
    add_record(*row, log_);
    if (log_.state() != nullptr) answerer_.kinds.learn(*log_.state());
  }
  excerpt_.rows = std::move(rows);
  window_ = window;
  is_cut_ = damage || first != window * window_size_;
  if (damage) excerpt_.facts.damage = damage;
  return {};
}

Result<void> ServedLog::go_to(std::uint64_t tick) {
  if (log_.info().is_save) return {};
  if (Result<void> found = log_.seek_last_run(tick); !found || tick != excerpt_.facts.last_tick) return found;
  const bool is_closed = log_.next().value_or(false) && log_.kind() == RecordKind::stop && log_.has_state();
  return is_closed ? Result<void>{} : log_.seek_last_run(tick);
}

Result<std::string> ServedLog::answer(const Question& question) {
  const std::scoped_lock lock{mutex_};
  const auto asked = std::ranges::lower_bound(ticks_, question.tick.value_or(ticks_.back())) - ticks_.begin();
  const auto index =
      static_cast<std::size_t>(std::clamp<std::int64_t>(asked + question.step, 0, std::ssize(ticks_) - 1));
  const std::size_t window = index / window_size_;
  const auto is_cut_off = [&] {
    const auto& rows = excerpt_.rows;
    return is_cut_ && (rows.empty() || ticks_[index] < rows.front()->tick || ticks_[index] > rows.back()->tick);
  };
  // The ticks behind damage can be read again from the next key frame on.
  if (window_ != window || is_cut_off()) {
    const bool has_it = read_window(window, window * window_size_) && !is_cut_off();
    if (Result<void> read = has_it ? Result<void>{} : read_window(window, index); !read) return std::move(read).error();
  }
  excerpt_.state = nullptr;
  if (const auto& rows = excerpt_.rows; !rows.empty()) {
    const auto row = std::ranges::lower_bound(rows.begin(), rows.end() - 1, ticks_[index], {}, &TickNotes::tick);
    if (Result<void> found = go_to((*row)->tick); !found) return std::move(found).error();
    excerpt_.row = excerpt_.state_row = static_cast<std::size_t>(row - rows.begin());
    excerpt_.state = log_.state();
    excerpt_.checksum = log_.checksum();
  }
  excerpt_.tables = excerpt_.state != nullptr ? tables_in(*excerpt_.state) : std::vector<detail::TableUse>{};
  return '{' + answerer_.answer(question, excerpt_) + '}';
}

}  // namespace tock::view
