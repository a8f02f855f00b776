#pragma once

#include "format/entry.hpp"
#include "format/log_reader.hpp"
#include "progress.hpp"
#include "report.hpp"
#include "subcommands.hpp"

#include <optional>
#include <string>

namespace tock::program {

using detail::Contents;
using detail::EntryKind;
using detail::FrameKind;
using detail::LogEntry;
using detail::LogReader;

[[nodiscard]] Result<Entity> parse_entity(const std::string& text);

void show_progress(Progress& progress, const LogReader& log);

/// Calls `visit()` on this frame and each later one. Returns the damage that stopped it.
template <class Visit>
std::optional<Error> walk(LogReader& log, Visit visit) {
  for (Progress progress;; show_progress(progress, log)) {
    visit();
    const Result<bool> moved = log.next();
    if (!moved) return moved.error();
    if (!*moved) return std::nullopt;
  }
}

/// Whether it is the operation that `Commands` records for an event or a resource, whose effect is the next entry.
[[nodiscard]] bool only_wraps_the_next(const LogEntry& entry) noexcept;

/// Calls `visit(entry)` for what led to this frame.
template <class Visit>
void each_entry(const LogReader& log, Visit visit) {
  detail::EntryReader reader{log.entries()};
  for (LogEntry entry; reader.next(entry);) {
    if (!only_wraps_the_next(entry)) visit(entry);
  }
}

[[nodiscard]] Result<Comparison> compare_with_progress(const std::string& first, const std::string& second);

/// Goes to the options' tick. If it cannot, it prints why and returns the exit status.
[[nodiscard]] std::optional<int> seek(LogReader& log, const LogOptions& options, bool for_entries);

[[nodiscard]] Json json_of(const LogEntry& entry, const LogReader& log);
/// One line, with its values and its origin.
[[nodiscard]] std::string text_of(const LogEntry& entry, const LogReader& log);
/// The same of a despawn, for an entity that dies with the one that it names.
[[nodiscard]] std::string text_of_cascade(const LogEntry& entry);
/// Such as "by system fire at battle.cpp:12".
[[nodiscard]] std::string origin_of(const LogEntry& entry);

}  // namespace tock::program
