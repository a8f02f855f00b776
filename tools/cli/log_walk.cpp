#include "log_walk.hpp"

#include <fmt/format.h>

namespace tock::program {

Result<Playback> open_log(const std::string& path) { return Playback::open(path, Playback::SaveTail::reported_later); }

Result<Entity> entity_argument(const std::string& text) {
  if (const Entity entity = parse_entity(text)) return entity;
  return Error{
      .code = ErrorCode::invalid_argument,
      .detail = '"' + text + "\" is not an entity id. Give an id such as 2048:17@5, or its 64 bits in decimal"};
}

std::string label_of(Entity entity, std::string_view name) {
  return name.empty() ? to_string(entity) : to_string(entity) + ' ' + dump(Json(name));
}

void show_progress(Progress& progress, const Playback& log) {
  progress.show(fmt::format("tick {}, {}% of the file", log.tick(), 100 * log.position() / log.info().size));
}

Result<Comparison> compare_with_progress(const std::string& first, const std::string& second) {
  Progress progress;
  const auto show = [&](std::uint64_t tick) { progress.show(fmt::format("tick {}", tick)); };
  return compare_logs(first, second, FunctionRef<std::uint64_t>{show});
}

std::optional<int> seek(Playback& log, const LogOptions& options, bool for_entries) {
  const Result<void> found = [&] {
    Progress progress;
    progress.show(fmt::format("seeking tick {}", *options.tick));
    return for_entries ? log.seek_last_run(*options.tick) : log.seek(*options.tick);
  }();
  if (found) return std::nullopt;
  if (found.error().code != ErrorCode::damaged_file) return refuse(found.error());
  if (options.json) print_line(dump({{"damage", damage_json(found.error())}}));
  return conclude(found.error());
}

Json checksum_json(const Playback& log) { return log.has_checksum() ? Json(hex(log.checksum())) : Json{}; }

std::string checksum_text(const Playback& log) { return log.has_checksum() ? hex(log.checksum()) : "not recorded"; }

}  // namespace tock::program
