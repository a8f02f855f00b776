#include "log_walk.hpp"

#include <fmt/format.h>

#include <array>

namespace tock::program {

namespace {

std::string_view name_of(Cause cause) {
  constexpr std::array<std::string_view, 4> names{"command", "cascade", "dead target", "displacement"};
  return names.at(static_cast<std::size_t>(cause));
}

Json values_of(const LogEntry& entry, const LogReader& log) {
  Json values = Json::object();
  for (const auto& [type, value] : entry.parts) {
    values[std::string{type}] = entry.has_values() && log.last_contents() != nullptr
                                    ? parse(log.last_contents()->value(type, value).json())
                                    : Json{};
  }
  return values;
}

}  // namespace

void show_progress(Progress& progress, const LogReader& log) {
  progress.show(fmt::format("tick {}, {}% of the file", log.head().tick, 100 * log.head().end() / log.source().size()));
}

std::optional<int> seek(LogReader& log, const LogOptions& options, bool for_entries) {
  const Result<void> found = [&] {
    Progress progress;
    progress.show(fmt::format("seeking tick {}", *options.tick));
    return log.seek(*options.tick, for_entries);
  }();
  if (found) return std::nullopt;
  if (found.error().code != ErrorCode::damaged_file) return refuse(found.error());
  if (options.json) print_line(dump({{"damage", damage_json(found.error())}}));
  return conclude(found.error());
}

Json json_of(const LogEntry& entry, const LogReader& log) {
  Json json{{"kind", to_string(entry.deed)}};
  if (!entry.label.empty()) json[entry.deed == Deed::rejection ? "code" : "name"] = entry.label;
  if (entry.entity) json["entity"] = to_string(entry.entity);
  if (!entry.parts.empty()) json["components"] = values_of(entry, log);
  for (const Entity related : entry.related) json["related"].push_back(to_string(related));
  if (!entry.system.empty()) json["system"] = entry.system;
  if (!entry.file.empty()) json["where"] = fmt::format("{}:{}", entry.file, entry.line);
  if (entry.cause != Cause::command) json["cause"] = name_of(entry.cause);
  if (entry.from_hook) json["from_hook"] = true;
  if (entry.is_input) json["input"] = true;
  return json;
}

std::string origin_of(const LogEntry& entry) {
  std::string text = entry.from_hook ? "by a hook, set off by " : "by ";
  text +=
      entry.system.empty() ? "a direct call" : fmt::format("{}\"{}\"", entry.is_input ? "" : "system ", entry.system);
  if (!entry.file.empty()) text += fmt::format(" at {}:{}", entry.file, entry.line);
  return entry.cause == Cause::command ? text : fmt::format("{} ({})", text, name_of(entry.cause));
}

std::string text_of(const LogEntry& entry, const LogReader& log) {
  if (!entry.has_values() || entry.parts.empty()) return fmt::format("{}, {}", to_string(entry), origin_of(entry));
  LogEntry bare = entry;
  bare.parts.clear();
  return fmt::format("{} {}, {}", to_string(bare), dump(values_of(entry, log)), origin_of(entry));
}

}  // namespace tock::program
