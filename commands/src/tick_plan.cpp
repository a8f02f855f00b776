#include "tick_plan.hpp"

#include "match.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

namespace tock::detail {

namespace {

/// Puts each system in the first wave after all earlier systems that it conflicts with.
class WaveDealer {
 public:
  /// A null component stands for all of them, which can only be read.
  struct Touch {
    const Component* component;
    bool writes;
  };

  std::size_t deal(std::span<const Touch> touches, std::size_t earliest) {
    std::size_t wave = earliest;
    for (const auto& [component, writes] : touches) {
      wave = std::max(wave, free_from_[component].to_read);
      if (writes) wave = std::max({wave, free_from_[component].to_write, free_from_[nullptr].to_write});
    }
    for (const auto& [component, writes] : touches) {
      raise(free_from_[component].to_write, wave + 1);
      if (!writes) continue;
      raise(free_from_[component].to_read, wave + 1);
      raise(free_from_[nullptr].to_read, wave + 1);
    }
    return wave;
  }

 private:
  struct FreeFrom {
    std::size_t to_read = 0;
    std::size_t to_write = 0;
  };

  static void raise(std::size_t& value, std::size_t to) noexcept { value = std::max(value, to); }

  std::map<const Component*, FreeFrom> free_from_;
};

/// Null for no type, and for a mirror, which has no storage of its own.
Result<const Component*> resolve(const ComponentType* type, const System& system, Engine& engine) {
  if (type == nullptr || type->kept_by != nullptr) return nullptr;
  Result<Component&> component = engine.registry.obtain(*type);
  if (component) return &*component;
  Error error = std::move(component).error();
  error.system = system.name;
  return error;
}

}  // namespace

Result<std::unique_ptr<TickPlan>> TickPlan::make(std::vector<OrderedSystem> order, Engine& engine) {
  auto plan = std::make_unique<TickPlan>();
  plan->world_ = engine.owner;
  plan->world_types_ = engine.registry.runtime_types();
  WaveDealer dealer;
  for (const auto& [system, follows] : order) {
    std::vector<WaveDealer::Touch> touches;
    for (const Access& access : system->body->traits().accesses) {
      Result<const Component*> component = resolve(access.type, *system, engine);
      if (!component) return std::move(component).error();
      if (access.is_resource) plan->resources_.emplace_back(*component, system);
      if (*component != nullptr || access.type == nullptr) touches.push_back({*component, access.writes});
    }
    std::size_t earliest = 0;
    for (const std::size_t position : follows) earliest = std::max(earliest, plan->systems_[position].wave + 1);

    Bound& bound = plan->systems_.emplace_back(Bound{system, dealer.deal(touches, earliest)});
    for (const Term& term : system->body->traits().terms) {
      Result<const Component*> component = resolve(term.type, *system, engine);
      if (!component) return std::move(component).error();
      bound.storages.push_back(*component != nullptr ? *component : &engine.types.absent());
    }
    plan->waves_.resize(std::max(plan->waves_.size(), bound.wave + 1));
  }
  return plan;
}

Result<void> TickPlan::cut_lanes(const Engine& engine) {
  cut_for_.reset();
  for (const auto& [component, system] : resources_) {
    if (component->resource != nullptr) continue;
    return Error{
        .code = ErrorCode::missing_resource, .component = std::string{component->type.name}, .system = system->name};
  }
  if (matched_tables_ != engine.tables.in_order().size()) {
    for (Bound& bound : systems_) {
      if (!bound.system->body->traits().per_entity) continue;
      bound.tables.clear();
      for_each_match(engine, bound.system->body->traits().terms, bound.storages.data(),
                     [&bound](const Table& table) { bound.tables.push_back(&table); });
    }
    matched_tables_ = engine.tables.in_order().size();
  }

  lanes_.clear();
  chunks_.clear();
  for (std::vector<std::size_t>& wave : waves_) wave.clear();
  recording_lanes_ = 0;
  for (std::size_t position = 0; position < systems_.size(); ++position) {
    cut_system(engine, position);
    if (recording_lanes_ <= lane_streams.count) continue;
    return Error{.code = ErrorCode::limit_exceeded,
                 .system = systems_[position].system->name,
                 .detail = "systems that take Commands have more than " + std::to_string(lane_streams.count) +
                           " lanes between them; give them a larger grain"};
  }
  cut_for_ = engine.structure_version;
  return {};
}

void TickPlan::cut_system(const Engine& engine, std::size_t position) {
  const Bound& bound = systems_[position];
  Chunk chunk{.world = world_, .view = &engine, .storages = bound.storages.data(), .end = 1};
  if (!bound.system->body->traits().per_entity) {
    chunks_.push_back(chunk);
    return add_lane(position, chunks_.size() - 1);
  }

  std::size_t rows = 0;
  for (const Table* table : bound.tables) rows += table->size();
  const std::size_t lanes = lane_count(rows, bound.system->grain);
  auto table = bound.tables.begin();
  chunk.end = 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const std::size_t first_chunk = chunks_.size();
    for (std::size_t left = lane_start(rows, lanes, lane + 1) - lane_start(rows, lanes, lane); left != 0;) {
      for (; chunk.end == (*table)->size(); ++table) chunk.end = 0;
      chunk.entities = (*table)->entities();
      chunk.table = (*table)->id();
      chunk.begin = chunk.end;
      chunk.end = std::min<std::size_t>(chunk.begin + left, (*table)->size());
      left -= chunk.end - chunk.begin;
      chunks_.push_back(chunk);
    }
    add_lane(position, first_chunk);
  }
}

void TickPlan::add_lane(std::size_t position, std::size_t first_chunk) {
  const System& system = *systems_[position].system;
  const std::uint32_t stream = system.body->traits().records ? lane_streams.first + recording_lanes_++ : 0;
  waves_[systems_[position].wave].push_back(lanes_.size());
  lanes_.push_back({&system, system.body.get(), first_chunk, chunks_.size(), stream});
}

}  // namespace tock::detail
