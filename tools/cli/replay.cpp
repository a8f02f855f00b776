#include "log_walk.hpp"
#include "subcommands.hpp"

#include <fmt/format.h>

#include <iostream>

namespace tock::program {

int replay(const LogOptions& options) {
  const auto opened = LogReader::open(options.file, LogReader::SaveTail::deferred);
  if (!opened) return refuse(opened.error());
  LogReader& log = **opened;
  std::optional<Error> damage;
  if (!options.tick) {
    damage = walk(log, [] {});
  } else if (const std::optional<int> status = seek(log, options, false)) {
    return *status;
  }

  const detail::FrameHead& head = log.head();
  const Contents* const state = log.contents();
  if (options.json) {
    std::cout << dump({{"tick", head.tick},
                       {"entities", state != nullptr ? Json(state->entity_count()) : Json{}},
                       {"checksum", hex(head.checksum)},
                       {"strict_hash", hex(head.strict_hash)},
                       {"rebuilt", state != nullptr},
                       {"damage", damage_json(damage)}})
              << '\n';
  } else {
    print_line(state != nullptr ? fmt::format("{} entities at tick {}", state->entity_count(), head.tick)
                                : fmt::format("tick {}, as recorded: the log has only inputs and hashes", head.tick));
    print_line("checksum  " + hex(head.checksum));
  }
  return conclude(damage);
}

int diff(const LogOptions& options) {
  return report(compare_with_progress(options.file, options.other_file), options.json);
}

}  // namespace tock::program
