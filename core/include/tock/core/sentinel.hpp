#pragma once

#include <tock/core/describe.hpp>

#include <cstddef>

namespace tock {

/// A field for components and events in tests, which watches its own lifetime. It adds nothing to checksums and files.
///
/// If one is destroyed twice, used afterwards or moved as plain bytes, the next `World::check_invariants` says so. One
/// that is never destroyed stays in `count`. Both cover the whole process, and any thread may make one.
class Sentinel {
 public:
  Sentinel() noexcept;
  Sentinel(const Sentinel& other) noexcept;
  Sentinel& operator=(const Sentinel& other) noexcept;
  ~Sentinel();

  /// How many exist.
  [[nodiscard]] static std::size_t count() noexcept;

 private:
  friend class World;

  void expect_alive() const noexcept;
  [[nodiscard]] static bool take_misuse() noexcept;

  const Sentinel* volatile self_ = this;  ///< Volatile, or the destructor's store would be left out.
};
TOCK_OPAQUE_COMPONENT(Sentinel);

}  // namespace tock
