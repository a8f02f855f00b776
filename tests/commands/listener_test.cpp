#include "support/common.hpp"

#include "core_engine.hpp"

#include <optional>
#include <span>

namespace test {
namespace {

/// Writes down each change of structure and each rejection.
class Eavesdropper final : public tock::detail::Listener {
 public:
  explicit Eavesdropper(World& world) : engine_{&tock::detail::Engine::of(world)} { engine_->listeners.add(*this); }
  Eavesdropper(const Eavesdropper&) = delete;
  Eavesdropper& operator=(const Eavesdropper&) = delete;
  ~Eavesdropper() override { engine_->listeners.remove(*this); }

  void note(const tock::detail::ChangeRecord& record) noexcept override {
    if (record.kind > tock::EntryKind::remove) return;
    std::string line = Lines{"spawn", "insert", "remove"}[static_cast<std::size_t>(record.kind)];
    for (const tock::detail::Part& part : record.parts) line += ' ' + std::string{part.type->name};
    lines.push_back(engine_->origin.from_hook ? line + " from a hook" : line);
  }
  void note_despawn(std::span<const tock::Cell> doomed) noexcept override {
    lines.push_back("despawn " + std::to_string(doomed.size()));
  }
  void note_rejection(const tock::Error& error) noexcept override { lines.emplace_back(to_string(error.code)); }
  void note_edit(Entity /*entity*/, const tock::ComponentType& /*type*/, bool /*seen*/) noexcept override {}
  void settle_edits() noexcept override {}
  void tick_ended() noexcept override {}
  void restored(bool /*from_snapshot*/) noexcept override {}
  void world_ends() noexcept override {}
  std::optional<tock::Error> take_failure() override { return {}; }

  Lines lines;

 private:
  tock::detail::Engine* engine_;
};

}  // namespace

TEST_CASE("each listener hears of direct calls, buffers and hooks, in order") {
  World world;
  world.on<Burn>(Hook::add, [](Entity entity, Commands& commands) { commands.insert(entity, Stun{}); }).value();
  // Once its transition is known, a direct call that nobody hears of takes a shorter way.
  const Entity unheard = world.spawn(Armor{}).value();
  world.despawn(unheard).value();
  const Eavesdropper first{world};
  std::optional<Eavesdropper> second{world};

  const Entity root = world.spawn(Armor{}).value();
  CommandBuffer buffer{world};
  buffer.spawn_many(4, [&](std::size_t /*index*/) { return ChildOf{root}; });
  buffer.insert(root, Burn{});
  buffer.remove<Armor>(root);
  buffer.insert(unheard, Armor{});
  buffer.despawn(root);
  buffer.apply(world);
  const Lines heard{"spawn Armor", "spawn ChildOf",           "spawn ChildOf", "spawn ChildOf", "spawn ChildOf",
                    "insert Burn", "insert Stun from a hook", "remove Armor",  "stale_entity",  "despawn 5"};
  CHECK(first.lines == heard);
  CHECK(second->lines == heard);

  second.reset();
  spawn_armored(world, 2);
  CHECK(Lines(first.lines.begin() + 10, first.lines.end()) == Lines{"spawn Armor", "spawn Armor"});
}

}  // namespace test
