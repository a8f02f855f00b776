#include "tally.hpp"

#include "cli/log_walk.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tock::view {

void Tally::add_row(const Playback& log) {
  ++rows_;
  ticks_.add(std::to_string(log.tick()));
  entities_.add(log.state() != nullptr ? std::to_string(log.state()->entity_count()) : "null");
  log.entries().each([this](const LogEntry& entry) {
    if (entry.kind == EntryKind::rejection) return count(rejections_, entry.label);
    count(kinds_, to_string(entry.kind));
    count(systems_, entry.system.empty() ? "(direct calls)" : entry.system);
  });
}

void Tally::count(Series& series, std::string_view name) const {
  constexpr std::size_t most_names = 100;
  auto found = series.find(name);
  if (found == series.end())
    found = series.try_emplace(std::string{series.size() < most_names ? name : "(others)"}).first;
  found->second.resize(rows_);
  ++found->second.back();
}

std::string Tally::json_of(const Series& series) {
  JsonList list;
  for (const auto& [name, counts] : series)
    list.add(fmt::format(R"({{"name":{},"counts":[{}]}})", json_string(name), fmt::join(counts, ",")));
  return list.json();
}

std::string Tally::json() const {
  return fmt::format(R"("ticks":{},"entities":{},"kinds":{},"systems":{},"rejections":{})", ticks_.json(),
                     entities_.json(), json_of(kinds_), json_of(systems_), json_of(rejections_));
}

}  // namespace tock::view
