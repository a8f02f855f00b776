#pragma once

#include "core_apply.hpp"
#include "core_support.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace tock::detail {

/// One thing that happened, as a log has it. Its texts point into the frame.
struct LogEntry {
  struct Part {
    std::string_view type;
    std::string_view value;

    friend bool operator==(const Part&, const Part&) = default;
  };

  /// Whether verification has to make it happen again. All else follows from the game's code.
  [[nodiscard]] bool is_replayed() const noexcept {
    return is_input && !from_hook && cause == Cause::command && kind != EntryKind::rejection;
  }
  [[nodiscard]] bool has_values() const noexcept;

  EntryKind kind = EntryKind::spawn;
  Cause cause = Cause::command;
  bool from_hook = false;
  bool is_input = false;
  bool is_nested = false;
  std::string_view system;
  std::string_view file;
  std::uint32_t line = 0;
  std::string_view label;
  Entity entity;
  std::vector<Entity> related;
  std::vector<Part> parts;
};

[[nodiscard]] std::string_view to_string(EntryKind kind) noexcept;
/// Without its origin and its values, such as "insert 0:4@1 Burn, Stun".
[[nodiscard]] std::string to_string(const LogEntry& entry);

/// Writes one frame's entries. Each name is spelled out once, and then goes by its number.
class EntryWriter {
 public:
  /// False if a reader would refuse the entries now.
  [[nodiscard]] bool write(const LogEntry& entry);

  /// Swaps the entries into `into`, and starts the next frame's.
  void take(Bytes& into) noexcept;

 private:
  struct Recent {
    std::string_view name;  ///< Points into `numbers_`.
    std::size_t number = 0;
  };

  void put_name(std::string_view name, Recent& recent);

  Bytes bytes_;
  std::map<std::string, std::size_t, std::less<>> numbers_;
  std::vector<Recent> recent_;  ///< By place in an entry, since neighbours mostly have the same names.
};

class EntryReader {
 public:
  explicit EntryReader(std::string_view entries) : reader_{entries}, names_{""} {}

  /// False at the end, or where they are malformed.
  [[nodiscard]] bool next(LogEntry& entry);
  [[nodiscard]] bool failed() const noexcept { return reader_.failed(); }

 private:
  std::string_view take_name();

  ByteReader reader_;
  std::vector<std::string_view> names_;
};

}  // namespace tock::detail
