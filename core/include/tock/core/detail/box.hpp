#pragma once

#include <memory>
#include <utility>

namespace tock::detail {

struct DeleteObject {
  template <class T>
  void operator()(T* object) const noexcept {
    static_assert(sizeof(T) != 0);  // NOLINT(bugprone-sizeof-expression): it must be complete.
    delete object;
  }
};

/// Owns one object. The members of public classes use it in place of `std::unique_ptr`, each instance of which adds
/// about 10 ms to every file of a game.
template <class T, class Delete = DeleteObject>
class Box {
 public:
  Box() noexcept = default;
  explicit Box(T* owned) noexcept : object_{owned} {}
  template <class Made>
  Box(std::unique_ptr<Made> owned) noexcept  // NOLINT(google-explicit-constructor): it only passes ownership on.
      : object_{owned.release()} {}
  Box(Box&& other) noexcept : object_{std::exchange(other.object_, nullptr)} {}
  Box& operator=(Box&& other) noexcept {
    const Box old{std::exchange(object_, std::exchange(other.object_, nullptr))};
    return *this;
  }
  ~Box() {
    if (object_ != nullptr) Delete{}(object_);
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  [[nodiscard]] T* get() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }
  T* operator->() const noexcept { return object_; }

 private:
  T* object_ = nullptr;
};

}  // namespace tock::detail
