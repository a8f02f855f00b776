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
  void add(const Playback& log) {
    // A flight recorder's first record may be of a tick, whose start the log lacks.
    ticks += first_tick && log.kind() == RecordKind::tick ? 1U : 0U;
    first_tick = first_tick.value_or(log.tick());
    restores += log.kind() == RecordKind::restore ? 1 : 0;
    key_frames += log.is_key_frame() ? 1 : 0;
    for (const auto& [name, type] : log.types()) schema.try_emplace(name, type);
    log.entries().each([this](const LogEntry& entry) {
      if (entry.kind == EntryKind::rejection) return count(rejected, entry.label);
      count(by_kind, to_string(entry.kind));
      count(by_system, entry.system.empty() ? "(direct calls)" : entry.system);
    });
  }

  std::optional<std::uint64_t> first_tick;
  std::uint64_t ticks = 0;
  std::uint64_t restores = 0;
  std::uint64_t key_frames = 0;
  SavedTypes schema;
  Counts by_kind;
  Counts by_system;
  Counts rejected;
};

std::string_view kind_of(const Playback& log) {
  if (log.info().is_save) return "saved world";
  return log.info().inputs_only ? "log of inputs" : "log";
}

Json unfinished_json(const Playback& log) {
  const std::optional<LogEntries> inputs = log.unfinished_tick();
  if (!inputs) return {};
  Json tick{{"tick", log.tick() + 1}, {"inputs", Json::array()}};
  inputs->each([&](const LogEntry& entry) { tick["inputs"].push_back(json_of(entry)); });
  return tick;
}

void print_unfinished(const Playback& log) {
  const std::optional<LogEntries> inputs = log.unfinished_tick();
  if (!inputs) return;
  print_line(
      fmt::format("tick {} did not end. It had {}", log.tick() + 1, inputs->empty() ? "no inputs" : "these inputs:"));
  inputs->each([](const LogEntry& entry) { print_line("  " + text_of(entry)); });
}

void print_json(const Playback& log, const Summary& summary, const std::optional<Error>& damage) {
  Json schema = Json::object();
  for (const auto& [name, type] : summary.schema) {
    schema[name] = {{"layout", to_string(type.layout)},
                    {"sparse", type.sparse},
                    {"opaque", type.opaque},
                    {"mirror", type.mirror.empty() ? Json{} : Json(type.mirror)}};
  }
  std::cout << dump({{"kind", kind_of(log)},
                     {"format_version", log.info().format_version},
                     {"simulation_version", log.info().simulation_version},
                     {"bytes", log.info().size},
                     {"first_tick", *summary.first_tick},
                     {"last_tick", log.tick()},
                     {"ticks", summary.ticks},
                     {"restores", summary.restores},
                     {"key_frames", summary.key_frames},
                     {"entities", log.state() != nullptr ? Json(log.state()->entity_count()) : Json{}},
                     {"checksum", checksum_json(log)},
                     {"schema", schema},
                     {"commands", summary.by_kind},
                     {"systems", summary.by_system},
                     {"rejected", summary.rejected},
                     {"unfinished_tick", unfinished_json(log)},
                     {"damage", damage_json(damage)}})
            << '\n';
}

void print_text(const Playback& log, const Summary& summary) {
  print_line(fmt::format("{}, format {}, simulation version {}, {} bytes", kind_of(log), log.info().format_version,
                         log.info().simulation_version, log.info().size));
  print_line(fmt::format("ticks     {} to {}: {} run, {} restores, {} key frames", *summary.first_tick, log.tick(),
                         summary.ticks, summary.restores, summary.key_frames));
  if (log.state() != nullptr) print_line(fmt::format("entities  {} at the end", log.state()->entity_count()));
  print_line("commands  " + listed(summary.by_kind));
  print_line("systems   " + listed(summary.by_system));
  print_line("rejected  " + listed(summary.rejected));
  print_line("checksum  " + checksum_text(log));
  print_line("schema");
  for (const auto& [name, type] : summary.schema) {
    print_line(fmt::format("  {} {}{}{}{}{}", name, to_string(type.layout), type.sparse ? ", sparse" : "",
                           type.opaque ? ", opaque" : "", type.mirror.empty() ? "" : ", with the mirror ",
                           type.mirror));
  }
  print_unfinished(log);
}

/// False unless the options' tick is the one in which the file ends.
bool list_unfinished_tick(Playback& log, const LogOptions& options) {
  if (*options.tick == 0 || !log.seek(*options.tick - 1) || !log.unfinished_tick()) return false;
  if (!options.json) {
    print_unfinished(log);
    return true;
  }
  const Json tick = unfinished_json(log);
  print_line(dump({{"tick", tick["tick"]},
                   {"checksum", nullptr},
                   {"commands", tick["inputs"]},
                   {"damage", damage_json(log.next().error())}}));
  return true;
}

int list_tick(Playback& log, const LogOptions& options) {
  if (!log.seek_last_run(*options.tick) && list_unfinished_tick(log, options)) return conclude(log.next().error());
  if (const std::optional<int> status = seek(log, options, true)) return *status;
  const std::uint64_t tick = *options.tick;
  if (!options.json) {
    print_line(fmt::format("tick {}, checksum {}", tick, checksum_text(log)));
    log.entries().each([&](const LogEntry& entry) { print_line("  " + text_of(entry)); });
    return success;
  }
  std::cout << fmt::format(R"({{"tick":{},"checksum":{},"commands":[)", tick, dump(checksum_json(log)));
  const char* separator = "";
  log.entries().each(
      [&](const LogEntry& entry) { std::cout << std::exchange(separator, ",") << dump(json_of(entry)); });
  std::cout << "]}\n";
  return success;
}

std::map<Entity, std::string> values_of(const SavedState& state, std::string_view component) {
  std::map<Entity, std::string> values;
  for (const SavedGroup& group : state.groups()) {
    const auto column = std::ranges::find(group.columns, component, &SavedColumn::name);
    for (std::size_t row = 0; column != group.columns.end() && row < group.size(); ++row)
      values.emplace(group.entity(row), (*column)[row].json());
  }
  return values;
}

/// A state lists only the types that it holds, so it cannot tell a misspelt name from one that nobody has just then.
void tell_of_components(const SavedState& state) {
  std::set<std::string_view> names;
  for (const SavedGroup& group : state.groups()) {
    for (const SavedColumn& column : group.columns) names.insert(column.name);
  }
  std::cerr << script::printable(
                   fmt::format("tock: no entity has that component. They have: {}", fmt::join(names, ", ")))
            << '\n';
  names.clear();
  for (const auto& [name, value] : state.resources()) names.insert(name);
  if (!names.empty())
    std::cerr << script::printable(fmt::format("tock: the resources are: {}", fmt::join(names, ", "))) << '\n';
}

int list_holders(Playback& log, const LogOptions& options) {
  if (const std::optional<int> status = options.tick ? seek(log, options, false) : std::nullopt) return *status;
  const std::optional<Error> damage = options.tick ? std::nullopt : walk(log, [] {});
  if (log.state() == nullptr)
    return refuse({.code = ErrorCode::invalid_argument,
                   .detail = "a log of inputs has no entities between its key frames. Expand it with the game's code"});
  const std::map<Entity, std::string> values = values_of(*log.state(), *options.component);
  const auto found = log.state()->resources().find(*options.component);
  const std::string resource = found != log.state()->resources().end() ? found->second.json() : "";
  if (values.empty() && resource.empty()) tell_of_components(*log.state());
  if (options.json) {
    std::cout << fmt::format(R"({{"tick":{},"damage":{},"resource":{},"entities":{{)", log.tick(),
                             dump(damage_json(damage)), resource.empty() ? "null" : resource);
    const char* separator = "";
    for (const auto& [entity, value] : values)
      std::cout << fmt::format(R"({}"{}":{})", std::exchange(separator, ","), to_string(entity), value);
    std::cout << "}}\n";
  } else {
    if (!resource.empty())
      print_line(fmt::format("tick {}: the resource {} is {}", log.tick(), *options.component, resource));
    if (resource.empty() || !values.empty())
      print_line(fmt::format("tick {}: {} with {}", log.tick(), values.size(), *options.component));
    std::map<Entity, std::string_view> names = log.state()->names();
    for (const auto& [entity, value] : values)
      print_line(fmt::format("  {} {}", label_of(entity, names[entity]), value));
  }
  return conclude(damage);
}

}  // namespace

int inspect(const LogOptions& options) {
  Result<Playback> opened = open_log(options.file);
  if (!opened) return refuse(opened.error());
  Playback& log = *opened;
  if (options.component) return list_holders(log, options);
  if (options.tick) return list_tick(log, options);
  Summary summary;
  const std::optional<Error> damage = walk(log, [&] { summary.add(log); });
  options.json ? print_json(log, summary, damage) : print_text(log, summary);
  return conclude(damage);
}

}  // namespace tock::program
