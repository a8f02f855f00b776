#pragma once

#include "common.hpp"

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench::mixed {

/// Entities that are costly to move: 15 components of 20 bytes, or a string and a vector. A tenth toggle a flag, or die
/// and are replaced.
template <class World>
class Heavy final : public Scenario {
 public:
  explicit Heavy(const Setup& setup)
      : has_strings_{setup.variant == Variant::string_toggle || setup.variant == Variant::string_respawn},
        is_sparse_{setup.variant == Variant::wide_sparse_toggle} {
    items = population / 10;
    world_.template use<Key, Flag, Pos>();
    if (is_sparse_) world_.template use<SparseFlag>();
    if (has_strings_) {
      world_.template use<Name, Bag>();
    } else {
      use_parts(WideParts{});
    }
    for (u32 i = 0; i < population; ++i) spawn(world_, has_strings_, i);

    if (setup.variant == Variant::wide_respawn || setup.variant == Variant::string_respawn) {
      add_respawn();
    } else if (is_sparse_) {
      add_toggle<SparseFlag>();
    } else {
      add_toggle<Flag>();
    }
  }

  void run() override { world_.tick(); }

  u64 digest() override {
    u64 sum = is_sparse_ ? digest_by_key<SparseFlag>(world_) : digest_by_key<Flag>(world_);
    if (!has_strings_) return sum + digest_by_key<Part<14>>(world_);
    world_.template each<Name, Bag>(
        [&](Entity, const Name& name, const Bag& bag) { sum += hash(u32(name.text.size()), bag.items[3]); });
    return sum;
  }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;
  using WideParts = std::make_integer_sequence<int, 15>;

  template <int... Index>
  void use_parts(std::integer_sequence<int, Index...> /*indexes*/) {
    world_.template use<Part<Index>...>();
  }

  /// `Target` is the world or its queue.
  template <class Target, class... T>
  TOCK_BENCH_INLINE static void spawn_bundle(Target& target, T&&... values) {
    if constexpr (std::is_same_v<Target, World>) {
      target.make(static_cast<T&&>(values)...);
    } else {
      target.spawn(static_cast<T&&>(values)...);
    }
  }

  template <class Target, int... Index>
  TOCK_BENCH_INLINE static void spawn_wide(Target& target, u32 i, std::integer_sequence<int, Index...> /*indexes*/) {
    spawn_bundle(target, Key{i, 0}, Part<Index>{i + Index, {}}...);
  }

  template <class Target>
  TOCK_BENCH_INLINE static void spawn(Target& target, bool has_strings, u32 i) {
    if (has_strings) {
      spawn_bundle(target, Key{i, 0}, Name{std::string(24 + i % 16, 'x')}, Bag{std::vector<u32>(4, i)}, Pos{1, 2});
    } else {
      spawn_wide(target, i, WideParts{});
    }
  }

  template <class Toggled>
  void add_toggle() {
    world_.template add_recording_system<Key>([this](Queue& queue, Entity self, Key& key) {
      if (hash(key.index, round) % 10 != 0) return;
      key.mask ^= 1;
      if (key.mask != 0) {
        queue.insert(self, Toggled{key.index});
      } else {
        queue.template remove<Toggled>(self);
      }
    });
  }

  void add_respawn() {
    world_.template add_recording_system<const Key>([this](Queue& queue, Entity self, const Key& key) {
      if (hash(key.index, round) % 10 != 0) return;
      queue.destroy(self);
      spawn(queue, has_strings_, key.index + population);
    });
  }

  World world_;
  bool has_strings_;
  bool is_sparse_;
};

}  // namespace bench::mixed
