#include <tock/relations/define_types.hpp>

#include "log_walk.hpp"
#include "subcommands.hpp"

#include <fmt/format.h>

#include <iostream>

namespace tock::program {

namespace {

/// How far the commands of a log could be replayed.
struct Replayed {
  std::uint64_t ticks = 0;
  std::uint64_t commands = 0;
  std::optional<Error> damage;
};

/// Goes on to the end, or up to the record that ends at this position.
Result<void> replay_up_to(Playback& log, std::optional<std::uint64_t> end, World& world, Replayed& replayed) {
  Progress progress;
  for (bool is_first = true;; is_first = false) {
    Result<void> done = define_types(world, log.types()).and_then([&] { return log.replay_into(world); });
    if (!done) return done;
    if (!is_first && log.kind() != RecordKind::restore) {
      replayed.ticks += log.kind() == RecordKind::tick ? 1U : 0U;
      log.entries().each([&](const LogEntry& /*entry*/) { ++replayed.commands; });
    }
    if (log.position() == end) return {};
    show_progress(progress, log);
    const Result<bool> moved = log.next();
    if (!moved) replayed.damage = moved.error();
    if (!moved.value_or(false)) return {};
  }
}

int replay_commands(Playback& log, const LogOptions& options) {
  std::optional<std::uint64_t> end;
  if (options.tick) {
    Result<Playback> ahead = open_log(options.file);
    if (!ahead) return refuse(ahead.error());
    if (const std::optional<int> status = seek(*ahead, options, false)) return *status;
    end = ahead->position();
  }
  World world;
  Replayed replayed;
  const Result<void> done = replay_up_to(log, end, world, replayed);
  if (!done && done.error().code != ErrorCode::replay_differs) return refuse(done.error());

  const std::string checksum = done ? hex(world.checksum().value()) : "";
  if (options.json) {
    print_line(dump({{"tick", log.tick()},
                     {"entities", world.size()},
                     {"checksum", done ? Json(checksum) : Json{}},
                     {"ticks", replayed.ticks},
                     {"commands", replayed.commands},
                     {"difference", done ? Json{} : Json(done.error().message())},
                     {"damage", damage_json(replayed.damage)}}));
  } else if (done) {
    print_line(fmt::format("{} entities at tick {}, after {} commands in {} ticks", world.size(), log.tick(),
                           replayed.commands, replayed.ticks));
    print_line("checksum  " + checksum);
  } else {
    print_line(done.error().message());
  }
  return done ? conclude(replayed.damage) : differs_or_damaged;
}

}  // namespace

int replay(const LogOptions& options) {
  Result<Playback> opened = open_log(options.file);
  if (!opened) return refuse(opened.error());
  Playback& log = *opened;
  if (options.commands) return replay_commands(log, options);
  std::optional<Error> damage;
  if (!options.tick) {
    damage = walk(log, [] {});
  } else if (const std::optional<int> status = seek(log, options, false)) {
    return *status;
  }

  const SavedState* const state = log.state();
  if (options.json) {
    std::cout << dump({{"tick", log.tick()},
                       {"entities", state != nullptr ? Json(state->entity_count()) : Json{}},
                       {"checksum", checksum_json(log)},
                       {"strict_hash", log.has_checksum() ? Json(hex(log.strict_hash())) : Json{}},
                       {"rebuilt", state != nullptr},
                       {"damage", damage_json(damage)}})
              << '\n';
  } else {
    print_line(state != nullptr ? fmt::format("{} entities at tick {}", state->entity_count(), log.tick())
                                : fmt::format("tick {}, as recorded: the log has only inputs and hashes", log.tick()));
    print_line("checksum  " + checksum_text(log));
  }
  return conclude(damage);
}

int diff(const LogOptions& options) {
  return report(compare_with_progress(options.file, options.other_file), options.json);
}

}  // namespace tock::program
