#pragma once

#include "common.hpp"

#include <memory>
#include <vector>

namespace bench::mixed {

/// Direct calls, one entity at a time. These are the kinds of work that abeimler/ecs_benchmark times.
template <class World>
class Direct final : public Scenario {
 public:
  explicit Direct(const Setup& setup) : variant_{setup.variant} { items = population; }

  void prepare() override {
    const bool needs_new_world = !world_ || variant_ == Variant::create || variant_ == Variant::destroy;
    if (!needs_new_world) return;
    world_.reset();  // First, so that the new world can reuse the memory.
    world_ = std::make_unique<World>();
    world_->template use<Pos, Vel, Flag>();
    if (variant_ != Variant::create) create(*world_);
    if (variant_ == Variant::get_three) {
      for (u32 i = 0; i < population; i += 2) world_->insert(ids_[i], Flag{i});
    }
  }

  void run() override {
    if (variant_ == Variant::create) create(*world_);
    if (variant_ == Variant::destroy) destroy(*world_);
    if (variant_ == Variant::remove_add) remove_add(*world_);
    if (variant_ == Variant::get_three) get_three(*world_);
  }

  u64 digest() override { return digest_of<Pos>(*world_) + digest_of<Vel>(*world_) + flags_found_; }

 private:
  void create(World& world) {
    for (u32 i = 0; i < population; ++i) ids_[i] = world.make(Pos{float(i), 1}, Vel{2, 3});
  }

  void destroy(World& world) {
    for (const auto entity : ids_) world.destroy(entity);
  }

  void remove_add(World& world) {
    for (u32 i = 0; i < population; ++i) {
      world.template remove<Pos>(ids_[i]);
      world.insert(ids_[i], Pos{float(i), float(round)});
    }
  }

  void get_three(World& world) {
    const auto positions = world.template lookup<Pos>();
    const auto velocities = world.template lookup<Vel>();
    const auto flags = world.template lookup<Flag>();
    u64 sum = 0;
    for (const auto entity : ids_) {
      positions.edit(entity).y += velocities.find(entity)->y;
      if (const Flag* flag = flags.find(entity)) sum += flag->value;
    }
    flags_found_ = sum;
  }

  Variant variant_;
  std::unique_ptr<World> world_;
  std::vector<typename World::Entity> ids_ = std::vector<typename World::Entity>(population);
  u64 flags_found_ = 0;
};

}  // namespace bench::mixed
