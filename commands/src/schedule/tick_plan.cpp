#include "tick_plan.hpp"

#include "dependencies.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace tock::detail {

Result<std::unique_ptr<TickPlan>> TickPlan::make(std::vector<Step> steps, const ScheduleOptions& options,
                                                 Engine& engine) {
  if (Result<void> declared = declare_steps(steps, options, engine); !declared) return std::move(declared).error();
  auto plan = std::make_unique<TickPlan>();
  plan->world_ = engine.owner;
  plan->foundation_ = engine.foundation;
  plan->binding_version_ = engine.binding_version;
  plan->steps_ = std::move(steps);
  plan->systems_.resize(plan->steps_.size());
  plan->stages_.emplace_back();

  std::vector<std::size_t> waves(plan->steps_.size());
  for (std::size_t position = 0; position < plan->steps_.size(); ++position) {
    const Step& step = plan->steps_[position];
    if (step.body != nullptr) {
      BoundSystem& system =
          *(plan->systems_[position] = std::make_unique<BoundSystem>(step, position, options, engine));
      Stage& stage = plan->stages_.back();
      if (step.role == Role::exclusive) {
        stage.exclusive = &system;
      } else {
        plan->add_to_wave(stage, system, waves);
      }
      stage.members.push_back(&system);
      stage.at_startup = system.at_startup();
    }
    if (ends_stage(step)) plan->stages_.emplace_back();
  }
  return plan;
}

/// Puts it in the first wave that the earlier members of its stage leave open.
void TickPlan::add_to_wave(Stage& stage, BoundSystem& system, std::vector<std::size_t>& waves) const {
  std::size_t& wave = waves[system.position()];
  for (const BoundSystem* earlier : stage.members) {
    if (const std::optional<Dependency> dependency =
            dependency_between(steps_, earlier->position(), system.position())) {
      wave = std::max(wave, waves[earlier->position()] + (dependency->waits ? 1 : 0));
    }
  }
  if (wave >= stage.waves.size()) stage.waves.resize(wave + 1);
  (system.step().role == Role::condition ? stage.waves[wave].conditions : stage.waves[wave].systems).push_back(&system);
}

bool Stage::is_spent() const noexcept {
  return at_startup && std::ranges::none_of(members, [](const BoundSystem* member) {
           return member->at_startup() && !member->has_started();
         });
}

Result<void> Stage::cut_lanes(const Engine& engine) {
  cut_for_.reset();
  const std::size_t tables = engine.tables.in_order().size();
  const bool tables_are_new = std::exchange(matched_tables_, std::nullopt) != tables;
  for (BoundSystem* member : members) member->cut_lanes(tables_are_new);
  matched_tables_ = tables;

  lanes.clear();
  streams = 0;
  for (BoundSystem* member : members) {
    if (member->step().role != Role::system) continue;
    const SystemBody::Traits& traits = member->traits();
    const std::uint32_t wanted = traits.has_lanes ? 1 + max_lanes : std::uint32_t{traits.records};
    for (std::uint32_t index = 0; index < member->lane_count(); ++index) {
      lanes.push_back({member, index, wanted != 0 ? lane_streams.first + streams : 0});
      streams += wanted;
    }
    if (streams <= lane_streams.count) continue;
    return Error{.code = ErrorCode::limit_exceeded,
                 .system = member->name(),
                 .detail = "systems that take Commands have more than " + std::to_string(lane_streams.count) +
                           " lanes between them; give them a larger grain"};
  }

  for (Wave& wave : waves) {
    wave.shared.clear();
    wave.pinned.clear();
    for (const BoundSystem* system : wave.systems) {
      const auto own = std::ranges::equal_range(lanes, system->position(), {},
                                                [](const Lane& lane) { return lane.system->position(); });
      // A parallel loop needs the executor to itself, so that no job system has to nest.
      const bool pinned = system->step().entry->pinned || system->traits().has_lanes;
      for (Lane& lane : own) (pinned ? wave.pinned : wave.shared).push_back(&lane);
    }
  }
  cut_for_ = engine.structure_version;
  return {};
}

}  // namespace tock::detail
