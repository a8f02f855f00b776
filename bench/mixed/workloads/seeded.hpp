#pragma once

#include "common.hpp"
#include "seeded_plan.hpp"
#include "seeded_types.hpp"

#include <tuple>
#include <vector>

namespace bench::mixed {

/// A game whose schema, component widths and mix of commands come from `Setup::seed`. Actors live for ever. They toggle
/// components on themselves and on a scattered target, and each keeps one spawned entity, which it replaces at times.
template <class World>
class Seeded final : public Scenario {
 public:
  explicit Seeded(const Setup& setup) : plan_{SeededPlan::draw(setup.seed)}, seed_{setup.seed} {
    items = plan_.actors;
    use_types();
    if (plan_.hook_rate != 0) add_debris();
    populate();
    if (plan_.is_interleaved) {
      add_system<toggles_own | toggles_target | respawns>();
    } else {
      add_system<toggles_own>();
      add_system<toggles_target>();
      add_system<respawns>();
    }
    // One tick at these rates reaches the steady state: half the toggles are on, and each actor has spawned.
    rates_ = {.active = 100, .own_toggle = 50, .target_toggle = 50, .respawn = 100};
    world_.tick();
    rates_ = plan_.rates;
  }

  void run() override { world_.tick(); }

  u64 digest() override {
    u64 sum = 0;
    each_type([&]<class T>() { sum = 31 * sum + digest_by_key<T>(world_); });
    return sum;
  }

 private:
  using Entity = typename World::Entity;
  using Queue = typename World::Queue;
  static constexpr int toggles_own = 1, toggles_target = 2, respawns = 4;

  /// Rolls for one action of one actor in one tick.
  struct Dice {
    TOCK_BENCH_INLINE u32 below(std::size_t bound) {
      state = hash(state, 3);
      return u32(u64{state} * bound >> 32);
    }
    TOCK_BENCH_INLINE bool chance(u32 percent) { return below(100) < percent; }

    u32 state;
  };

  template <int... Index>
  static void mark_used(std::vector<bool>& is_used, BodyBundle<Index...> /*bundle*/) {
    ((is_used[Index] = true), ...);
  }

  /// Calls `visit.operator()<T>()` once for each type that the plan uses, other than `Key` and `Handle`.
  template <class Visit>
  void each_type(Visit visit) {
    std::vector<bool> is_used(body_types);
    for (const std::vector<u32>& body : plan_.bodies) {
      for (const u32 type : body) is_used[type] = true;
    }
    for (const u32 bundle : plan_.bundles) {
      with_constant<bundle_types>(
          bundle, [&](auto index) { mark_used(is_used, std::tuple_element_t<index(), BodyBundles>{}); });
    }
    for (u32 type = 0; type < body_types; ++type) {
      if (!is_used[type]) continue;
      with_constant<body_types>(type, [&](auto index) { visit.template operator()<BodyBlock<index()>>(); });
    }
    for (const std::vector<u32>* toggles : {&plan_.own_toggles, &plan_.target_toggles}) {
      for (const u32 type : *toggles)
        with_constant<toggled_types>(type, [&](auto index) { visit.template operator()<ToggledBlock<index()>>(); });
    }
    if (plan_.child_rate != 0) visit.template operator()<Pos>();
    if (plan_.hook_rate != 0) {
      visit.template operator()<Hull>();
      visit.template operator()<Flag>();
    }
  }

  void use_types() {
    world_.template use<Key, Handle>();
    each_type([&]<class T>() { world_.template use<T>(); });
    if (plan_.child_rate != 0) world_.use_hierarchy();
  }

  /// An entity with a hull leaves debris when it dies, and debris lasts for one tick.
  void add_debris() {
    world_.template on_destroy<Hull>([](Queue& queue, const Hull& hull) { queue.spawn(Flag{hull.value}); });
    world_.template add_recording_system<const Flag>(
        [](Queue& queue, Entity debris, const Flag& /*flag*/) { queue.destroy(debris); });
  }

  void populate() {
    std::vector<Entity> actors(plan_.actors);
    for (u32 i = 0; i < plan_.actors; ++i) {
      actors[i] = world_.make(Key{i, 0}, Handle{});
      for (const u32 type : plan_.bodies[hash(i, seed_) % plan_.bodies.size()]) {
        with_constant<body_types>(type,
                                  [&](auto index) { world_.insert(actors[i], filled_with<BodyBlock<index()>>(i)); });
      }
    }
    for (const u32 i : permutation(plan_.actors)) targets_.push_back(actors[i]);
  }

  template <int Actions>
  void add_system() {
    world_.template add_recording_system<Key, Handle>([this](Queue& queue, Entity self, Key& key, Handle& spawned) {
      const u32 roll = hash(key.index, round + seed_);
      if (roll % 100 >= rates_.active) return;
      if constexpr ((Actions & toggles_own) != 0)
        toggle(queue, self, key, plan_.own_toggles, rates_.own_toggle, Dice{roll + toggles_own});
      if constexpr ((Actions & respawns) != 0) respawn(queue, spawned, Dice{roll + respawns});
      if constexpr ((Actions & toggles_target) != 0)
        toggle(queue, targets_[key.index], key, plan_.target_toggles, rates_.target_toggle,
               Dice{roll + toggles_target});
    });
  }

  TOCK_BENCH_INLINE static void insert_toggled(Queue& queue, Entity entity, u32 type, u32 value) {
    with_constant<toggled_types>(type,
                                 [&](auto index) { queue.insert(entity, filled_with<ToggledBlock<index()>>(value)); });
  }

  static void toggle(Queue& queue, Entity entity, Key& key, const std::vector<u32>& types, u32 rate, Dice dice) {
    for (const u32 type : types) {
      if (!dice.chance(rate)) continue;
      key.mask ^= 1U << type;
      if ((key.mask >> type & 1) != 0) {
        insert_toggled(queue, entity, type, dice.state);
      } else {
        with_constant<toggled_types>(type, [&](auto index) { queue.template remove<ToggledBlock<index()>>(entity); });
      }
    }
  }

  template <int... Index>
  TOCK_BENCH_INLINE static Entity make_bundle(Queue& queue, [[maybe_unused]] u32 value,
                                              BodyBundle<Index...> /*bundle*/) {
    return queue.make(filled_with<BodyBlock<Index>>(value)...);
  }

  void respawn(Queue& queue, Handle& spawned, Dice dice) const {
    if (!dice.chance(rates_.respawn)) return;
    if (spawned.bits != 0) queue.destroy(World::from_bits(spawned.bits));
    const u32 value = dice.state;
    Entity entity{};
    with_constant<bundle_types>(plan_.bundles[dice.below(plan_.bundles.size())], [&](auto index) {
      entity = make_bundle(queue, value, std::tuple_element_t<index(), BodyBundles>{});
    });
    spawned.bits = World::to_bits(entity);
    if (dice.chance(plan_.insert_rate))
      insert_toggled(queue, entity, plan_.own_toggles[dice.below(plan_.own_toggles.size())], value);
    if (dice.chance(plan_.hook_rate)) queue.insert(entity, Hull{value});
    if (dice.chance(plan_.child_rate)) queue.make_child(entity, Pos{float(value % 1024), 1});
  }

  World world_;
  SeededPlan plan_;
  ActionRates rates_{};
  u32 seed_;
  std::vector<Entity> targets_;  ///< By the actor's key.
};

}  // namespace bench::mixed
