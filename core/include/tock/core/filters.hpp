#pragma once

namespace tock {

/// As a parameter or in a `Query`: only entities that have `T`. It gives no access, so it conflicts with no system.
template <class T>
struct With {};

/// As a parameter or in a `Query`: only entities that lack `T`.
template <class T>
struct Without {};

}  // namespace tock
