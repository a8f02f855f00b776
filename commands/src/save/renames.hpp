#pragma once

#include <tock/commands/migrations.hpp>
#include <tock/core/result.hpp>

#include <string>
#include <string_view>

namespace tock::detail {

[[nodiscard]] inline Error mismatch(std::string_view type, std::string cause) {
  return {.code = ErrorCode::schema_mismatch, .component = std::string{type}, .detail = std::move(cause)};
}

/// What a saved name is called today, or nothing if it is dropped. `exists(name)` tells whether the game has one.
template <class Exists>
Result<std::string_view> todays_name(const MigrationRules& rules, MigrationRules::Subject subject,
                                     std::string_view owner, std::string_view saved, const Exists& exists) {
  const auto ambiguous = [&](std::string_view name, const char* cause) {
    return mismatch(owner.empty() ? saved : owner, '"' + std::string{name} + "\" " + cause);
  };
  std::string_view name = saved;
  for (std::size_t steps = 0; steps <= rules.renames.size(); ++steps) {
    const MigrationRules::Rename* found = nullptr;
    for (const MigrationRules::Rename& rule : rules.renames) {
      if (rule.subject != subject || rule.owner != owner || rule.from != name) continue;
      if (found != nullptr && found->to != rule.to) return ambiguous(name, "has two rules that disagree");
      found = &rule;
    }
    if (found == nullptr) return name;
    if (found->to.empty()) return std::string_view{};
    if (exists(name)) return ambiguous(name, "is to be renamed, and the game still has one of that name");
    name = found->to;
  }
  return ambiguous(saved, "is renamed in a loop");
}

}  // namespace tock::detail
