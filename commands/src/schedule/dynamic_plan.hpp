#pragma once

#include <tock/commands/dynamic.hpp>

#include <vector>

namespace tock::detail {

/// A `DynamicQuery` in the forms that typed parameters compile to.
struct DynamicPlan {
  /// Runs a loop over all matches. `context` is null outside systems.
  [[nodiscard]] Result<void> visit_matches(const World& world, const Context* context,
                                           FunctionRef<const DynamicRow&> visit) const;

  std::vector<DynamicTerm> given;
  std::vector<Term> terms;
  std::vector<Access> accesses;
  std::vector<DynamicTerm> row_filters;  ///< The terms that whole tables do not decide.
};

[[nodiscard]] constexpr bool writes(TermUsage usage) noexcept {
  return usage == TermUsage::write || usage == TermUsage::write_optional || usage == TermUsage::write_resource;
}

}  // namespace tock::detail
