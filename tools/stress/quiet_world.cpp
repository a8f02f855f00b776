#include "quiet_world.hpp"

#include <tuple>

namespace tock::stress {
namespace {

/// Changes that the world may reject, as it does for a dead entity or a cycle.
template <class T>
void attempt(const Result<T>& /*outcome*/) {}

Bundle bundle_of(const ComponentType& type) {
  Bundle bundle;
  bundle.add(type).value();
  return bundle;
}

}  // namespace

QuietWorld::QuietWorld(Dice& dice) : dice_{&dice} {
  use_transforms(world).value();
  add_index<Lapis>(world).value();
  world.declare<Amber, Cobalt, Diary, Flint, Mica, Onyx, Aims, Leads>().value();
  world.insert_resource(Tally{}).value();
  world.on<Mica>(Hook::add, [](Mica& mica) { ++mica.number; }).value();
  // The command marks its own entity's row, so this hook writes another's.
  const auto echo = [](const Cobalt& cobalt, Entity self, World& own) {
    if (const Entity aim = target<Aims>(own, self))
      attempt(own.edit<Mica>(aim).transform([&](Mica& mica) { mica.number += cobalt.number; }));
  };
  world.on<Cobalt>(Hook::insert, echo).value();
  for (std::uint32_t left = dice.one_in(2) ? 2 : 8 + dice.below(70); left != 0; --left) {
    const std::string name = static_cast<char>('A' + left % 26) + std::to_string(left);
    rare_types_.push_back(&world.define({.name = name, .fields = {{"number"}}, .sparse = true}).value());
  }
  for (std::uint32_t left = 2000 + dice.below(3000); left != 0; --left) spawn();
}

void QuietWorld::spawn() {
  Dice& dice = *dice_;
  const std::uint32_t number = dice.below(1000);
  const Diary diary{std::string(dice.below(24), 'd'), std::vector<std::uint32_t>(dice.below(3), number), {}};
  const Entity entity = world.spawn(Amber{number}, diary, Lapis{number % 40}).value();
  if (dice.one_in(4)) world.insert(entity, Transform{}).value();
  if (dice.one_in(2)) world.insert(entity, Mica{number}).value();
  if (dice.one_in(30)) world.insert(entity, Onyx{}).value();
  if (dice.one_in(4)) world.insert(entity, bundle_of(*dice.pick(rare_types_))).value();
  if (!entities_.empty() && dice.one_in(6))
    attempt(world.insert(entity, Aims{entities_[dice.up_to(entities_.size()) - 1]}));
  entities_.push_back(entity);
}

void QuietWorld::change(Executor& executor) {
  const Entity entity = someone();
  if (!world.alive(entity)) return spawn();
  switch (dice_->below(5)) {
    case 0: return write_outside_systems(entity, executor);
    case 1: return change_structure(entity);
    case 2: return change_link(entity);
    default: return write_in_system(entity, executor);
  }
}

void QuietWorld::write_outside_systems(Entity entity, Executor& executor) {
  const auto bump = [](auto& value) { ++value.number; };
  const auto bump_erased = [](void* value) { ++*static_cast<std::uint32_t*>(value); };
  switch (dice_->below(8)) {
    case 0: return attempt(world.edit<Amber>(entity).transform(bump));
    case 1: return attempt(world.edit_unseen<Mica>(entity).transform(bump));
    case 2: return attempt(world.edit(entity, type_of<Amber>).transform(bump_erased));
    case 3: return attempt(world.edit<Diary>(entity).transform([](Diary& diary) { diary.pages.push_back(1); }));
    case 4: return attempt(world.edit<Transform>(entity).transform([](Transform& place) { place.translation.x += 1; }));
    case 5: return world.each([](Amber& amber, With<Onyx>) { ++amber.number; }).value();
    case 6: return parallel_each(world, executor, [](Amber& amber, With<Transform>) { ++amber.number; }).value();
    default: return world.insert_resource(Tally{dice_->bits()}).value();
  }
}

void QuietWorld::write_in_system(Entity entity, Executor& executor) {
  Schedule schedule;
  switch (dice_->below(11)) {
    case 0: schedule.each("write", [](Amber& amber, With<Onyx>) { ++amber.number; }); break;
    case 1:
      schedule.each("write",
                    [](Diary& diary, With<Aims>) { diary.cover = Cobalt{diary.cover.value_or(Cobalt{}).number + 1}; });
      break;
    case 2: schedule.each("write", [](std::span<Amber> some, With<Transform>) { ++some.back().number; }); break;
    case 3: schedule.each("write", [](Onyx& onyx) { onyx.text += 'o'; }); break;
    case 4:
      schedule.each("write", [entity](Entity self, Mut<Amber> amber, Mut<Mica> mica) {
        if (self != entity) return;
        ++amber.edit().number;
        ++mica.edit_unseen().number;
      });
      break;
    case 5:
      schedule.each("write", [](Mica* mica, Amber* amber, With<Aims>) {
        if (mica != nullptr && amber != nullptr) mica->number += ++amber->number;
      });
      break;
    case 6:
      schedule.add("write", [entity](Lookup<Diary> diaries, Lookup<Amber> ambers) {
        diaries.edit_unseen(entity)->title += 'x';
        if (Amber* const amber = ambers.edit(entity)) ++amber->number;
      });
      break;
    case 7:
      schedule.add("write", [](Query<Amber, With<Aims>> all) { all.each([](Amber& amber) { ++amber.number; }); });
      break;
    case 8:
      schedule.add("write", [](Query<Mica, With<Onyx>> all, Parallel parallel) {
        parallel.grain(16).each(all, [](Mica& mica) { ++mica.number; });
      });
      break;
    case 9: schedule.add("write", [](Resource<Tally> tally) { ++tally->count; }); break;
    default:
      schedule.each("write", [](const Amber& amber, Reduce<Tally> tally) { tally->count += amber.number; });
      break;
  }
  schedule.run(world, executor);
}

void QuietWorld::change_structure(Entity entity) {
  Dice& dice = *dice_;
  const ComponentType* const rare = dice.pick(rare_types_);
  switch (dice.below(12)) {
    case 0: return spawn();
    case 1: return world.despawn(entity).value();
    case 2: return world.insert(entity, Amber{dice.below(1000)}).value();
    case 3: return world.remove<Amber>(entity).value();
    case 4: return world.insert(entity, Cobalt{1}).value();
    case 5: return world.insert(entity, Mica{dice.below(1000)}).value();
    case 6: return world.remove<Mica, Onyx>(entity).value();
    case 7: return world.insert(entity, bundle_of(*rare)).value();
    case 8: return world.insert(entity, Lapis{dice.below(60)}).value();
    case 9: return world.remove<Lapis>(entity).value();
    case 10:
      // Tables and sparse sets gain whole chunks.
      for (std::uint32_t left = dice.up_to(1500); left != 0; --left) spawn();
      return;
    default:
      for (std::size_t at = entities_.size() - dice.up_to(1500); at < entities_.size(); ++at)
        world.despawn(entities_[at]).value();
  }
}

void QuietWorld::change_link(Entity entity) {
  const Entity other = someone();
  // Early entities are the targets of many.
  const Entity popular = entities_[dice_->below(4)];
  const auto rivals = sources<Aims>(world, popular);
  const std::vector<Entity> listed(rivals.begin(), rivals.end());
  const Entity rival = listed.empty() ? entity : dice_->pick(listed);
  switch (dice_->below(7)) {
    case 0: return attempt(world.insert(entity, Aims{popular}));
    case 1: return attempt(world.insert(rival, Aims{other}));
    case 2: return attempt(world.remove<Aims>(rival));
    case 3: return attempt(place_before<Aims>(world, rival, listed.empty() ? other : dice_->pick(listed)));
    case 4: return attempt(world.insert(entity, Leads{other, 0, {}}));
    case 5: return attempt(world.insert(entity, ChildOf{popular}));
    default:
      return attempt(world.spawn_many(5, [&](std::size_t /*index*/) { return std::tuple{Diary{}, Aims{popular}}; }));
  }
}

}  // namespace tock::stress
