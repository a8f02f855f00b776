#include "log_walk.hpp"
#include "script/json.hpp"
#include "subcommands.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <set>

namespace tock::program {

namespace {

using Counts = std::map<std::string, std::uint64_t, std::less<>>;

void count(Counts& counts, std::string_view name) {
  const auto found = counts.find(name);
  ++(found != counts.end() ? found->second : counts[std::string{name}]);
}

std::string listed(const Counts& counts) {
  std::string text;
  for (const auto& [name, number] : counts) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", number, name);
  return text.empty() ? "none" : text;
}

/// All of a log, added up.
struct Summary {
  void add(const LogReader& log) {
    const detail::FrameHead& head = log.head();
    first_tick = first_tick.value_or(head.tick);
    ticks += head.kind == FrameKind::tick ? 1 : 0;
    restores += head.kind == FrameKind::restore ? 1 : 0;
    key_frames += head.is_key ? 1 : 0;
    for (const auto& [name, type] : log.last_contents()->types()) schema.try_emplace(name, type);
    each_entry(log, [this](const LogEntry& entry) {
      if (entry.kind == EntryKind::rejection) return count(rejected, entry.label);
      count(by_kind, to_string(entry.kind));
      count(by_system, entry.system.empty() ? "(direct calls)" : entry.system);
    });
  }

  std::optional<std::uint64_t> first_tick;
  std::uint64_t ticks = 0;
  std::uint64_t restores = 0;
  std::uint64_t key_frames = 0;
  Contents::Types schema;
  Counts by_kind;
  Counts by_system;
  Counts rejected;
};

std::string_view kind_of(const LogReader& log) {
  if (log.file().kind == detail::FileKind::save) return "saved world";
  return log.head().inputs_only ? "log of inputs" : "log";
}

void print_json(const LogReader& log, const Summary& summary, const std::optional<Error>& damage) {
  Json schema = Json::object();
  for (const auto& [name, type] : summary.schema) {
    schema[name] = {{"layout", to_string(type.layout)},
                    {"sparse", type.sparse},
                    {"opaque", type.opaque},
                    {"mirror", type.mirror.empty() ? Json{} : Json(type.mirror)}};
  }
  std::cout << dump({{"kind", kind_of(log)},
                     {"format_version", detail::format_version},
                     {"simulation_version", log.file().simulation_version},
                     {"bytes", log.source().size()},
                     {"first_tick", *summary.first_tick},
                     {"last_tick", log.head().tick},
                     {"ticks", summary.ticks},
                     {"restores", summary.restores},
                     {"key_frames", summary.key_frames},
                     {"entities", log.contents() != nullptr ? Json(log.contents()->entity_count()) : Json{}},
                     {"checksum", hex(log.head().checksum)},
                     {"schema", schema},
                     {"commands", summary.by_kind},
                     {"systems", summary.by_system},
                     {"rejected", summary.rejected},
                     {"damage", damage_json(damage)}})
            << '\n';
}

void print_text(const LogReader& log, const Summary& summary) {
  print_line(fmt::format("{}, format {}, simulation version {}, {} bytes", kind_of(log), detail::format_version,
                         log.file().simulation_version, log.source().size()));
  print_line(fmt::format("ticks     {} to {}: {} run, {} restores, {} key frames", *summary.first_tick, log.head().tick,
                         summary.ticks, summary.restores, summary.key_frames));
  if (log.contents() != nullptr) print_line(fmt::format("entities  {} at the end", log.contents()->entity_count()));
  print_line("commands  " + listed(summary.by_kind));
  print_line("systems   " + listed(summary.by_system));
  print_line("rejected  " + listed(summary.rejected));
  print_line("checksum  " + hex(log.head().checksum));
  print_line("schema");
  for (const auto& [name, type] : summary.schema) {
    print_line(fmt::format("  {} {}{}{}{}{}", name, to_string(type.layout), type.sparse ? ", sparse" : "",
                           type.opaque ? ", opaque" : "", type.mirror.empty() ? "" : ", with the mirror ",
                           type.mirror));
  }
}

int list_tick(LogReader& log, const LogOptions& options) {
  if (const std::optional<int> status = seek(log, options, true)) return *status;
  const std::uint64_t tick = *options.tick;
  if (!options.json) {
    print_line(fmt::format("tick {}, checksum {}", tick, hex(log.head().checksum)));
    each_entry(log, [&](const LogEntry& entry) { print_line("  " + text_of(entry, log)); });
    return success;
  }
  std::cout << fmt::format(R"({{"tick":{},"checksum":"{}","commands":[)", tick, hex(log.head().checksum));
  const char* separator = "";
  each_entry(log,
             [&](const LogEntry& entry) { std::cout << std::exchange(separator, ",") << dump(json_of(entry, log)); });
  std::cout << "]}\n";
  return success;
}

std::map<Entity, std::string> values_of(const Contents& state, std::string_view component) {
  std::map<Entity, std::string> values;
  for (const Contents::Group& group : state.groups()) {
    const auto column = std::ranges::find(group.columns, component, &Contents::Column::name);
    for (std::size_t row = 0; column != group.columns.end() && row < group.ids->count; ++row)
      values.emplace(group.ids->entity(row), (*column)[row].json());
  }
  return values;
}

/// A state lists only the types that it holds, so it cannot tell a misspelt name from one that nobody has just then.
void tell_of_components(const Contents& state) {
  std::set<std::string_view> names;
  for (const Contents::Group& group : state.groups()) {
    for (const Contents::Column& column : group.columns) names.insert(column.name);
  }
  std::cerr << script::printable(
                   fmt::format("tock: no entity has that component. They have: {}", fmt::join(names, ", ")))
            << '\n';
}

int list_holders(LogReader& log, const LogOptions& options) {
  if (const std::optional<int> status = options.tick ? seek(log, options, false) : std::nullopt) return *status;
  const std::optional<Error> damage = options.tick ? std::nullopt : walk(log, [] {});
  if (log.contents() == nullptr)
    return refuse({.code = ErrorCode::invalid_argument, .detail = "a log of inputs has no entities at that tick"});
  const std::map<Entity, std::string> values = values_of(*log.contents(), *options.component);
  if (values.empty()) tell_of_components(*log.contents());
  if (options.json) {
    std::cout << fmt::format(R"({{"tick":{},"damage":{},"entities":{{)", log.head().tick, dump(damage_json(damage)));
    const char* separator = "";
    for (const auto& [entity, value] : values)
      std::cout << fmt::format(R"({}"{}":{})", std::exchange(separator, ","), to_string(entity), value);
    std::cout << "}}\n";
  } else {
    print_line(fmt::format("tick {}: {} with {}", log.head().tick, values.size(), *options.component));
    for (const auto& [entity, value] : values) print_line(fmt::format("  {} {}", to_string(entity), value));
  }
  return conclude(damage);
}

}  // namespace

int inspect(const LogOptions& options) {
  const auto opened = LogReader::open(options.file, LogReader::SaveTail::deferred);
  if (!opened) return refuse(opened.error());
  LogReader& log = **opened;
  if (options.component) return list_holders(log, options);
  if (options.tick) return list_tick(log, options);
  Summary summary;
  const std::optional<Error> damage = walk(log, [&] { summary.add(log); });
  options.json ? print_json(log, summary, damage) : print_text(log, summary);
  return conclude(damage);
}

}  // namespace tock::program
