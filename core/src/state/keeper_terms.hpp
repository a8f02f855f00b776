#pragma once

#include <tock/core/detail/paged_mirror.hpp>

#include "engine.hpp"

#include <cstdint>
#include <span>

// What keepers add to a checksum. The values already say who each source's target is, so in a mirror each source adds
// only who comes after it.
namespace tock::detail {

/// The terms of sources of this keeper's mirror.
[[nodiscard]] std::uint64_t mirror_terms(const Keeper& keeper, std::span<const Entity> sources,
                                         std::span<const Entity> next);

/// The terms of a component's whole mirror, through `Keeper::next_sources`.
[[nodiscard]] std::uint64_t whole_mirror_terms(const Directory& directory, const Component& component);

/// Null unless the component has a mirror with pages.
[[nodiscard]] const PagedMirror* paged_mirror_of(const Component& component) noexcept;

/// The terms that only keepers themselves can tell, and so no snapshot: what they save, and mirrors without pages. It
/// has the errors of `World::checksum`.
[[nodiscard]] Result<std::uint64_t> keeper_terms(const Engine& engine);

}  // namespace tock::detail
