#include "waves.hpp"

#include "dependencies.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

// Waves are numbered through the whole schedule here, and a stage begins after the last wave of the one before. So
// what earlier stages did holds no step back, and nothing needs to be cleared between stages.
namespace tock::detail {

namespace {

/// How far some earlier steps hold a later one back.
struct Horizon {
  void include(const Step& step, std::size_t wave) noexcept {
    started = std::max(started, wave);
    ended = std::max(ended, is_waited_for(step) ? wave + 1 : wave);
  }

  [[nodiscard]] std::size_t first_wave_for(const Access& access) const noexcept {
    return has_to_wait(access) ? ended : started;
  }

  std::size_t started = 0;  ///< The last wave that has one of them.
  std::size_t ended = 0;    ///< The first wave for a step that waits for them.
};

/// The steps so far that touch some data.
struct Usage {
  void include(const Step& step, const Access& access, std::size_t wave) noexcept {
    users.include(step, wave);
    if (access.writes) writers.include(step, wave);
  }

  [[nodiscard]] std::size_t first_wave_for(const Access& access) const noexcept {
    return (access.writes ? users : writers).first_wave_for(access);
  }

  Horizon users;
  Horizon writers;
};

/// What the steps so far have read and written.
class AccessHistory {
 public:
  /// The first wave in which the access conflicts with none of them.
  [[nodiscard]] std::size_t first_wave_for(const Access& access) const {
    const Domain domain = domain_of(access.reach);
    if (domain == Domain::unshared) return 0;
    if (access.type == nullptr) return of_anything_.first_wave_for(access);
    std::size_t wave = of_whole_world_.first_wave_for(access);
    const auto namesakes = by_name_.find(access.type->name);
    if (namesakes == by_name_.end()) return wave;
    for (const TypeUsage& other : namesakes->second) {
      if (other.domain == domain && same_type(*other.type, *access.type))
        wave = std::max(wave, other.usage.first_wave_for(access));
    }
    return wave;
  }

  void include(const Step& step, const Access& access, std::size_t wave) {
    const Domain domain = domain_of(access.reach);
    if (domain == Domain::unshared) return;
    of_anything_.include(step, access, wave);
    Usage& usage = access.type != nullptr ? usage_of(*access.type, domain) : of_whole_world_;
    usage.include(step, access, wave);
  }

 private:
  struct TypeUsage {
    const ComponentType* type;
    Domain domain;
    Usage usage{};
  };

  Usage& usage_of(const ComponentType& type, Domain domain) {
    std::vector<TypeUsage>& namesakes = by_name_[type.name];
    for (TypeUsage& known : namesakes) {
      if (known.type == &type && known.domain == domain) return known.usage;
    }
    return namesakes.emplace_back(TypeUsage{&type, domain}).usage;
  }

  Usage of_anything_;     ///< Every access.
  Usage of_whole_world_;  ///< The accesses that name no type.
  /// A type has a descriptor in each shared library that uses it, and they all have its name.
  std::unordered_map<std::string_view, std::vector<TypeUsage>> by_name_;
};

/// Gives each step its wave, given them in order.
class WaveAssigner {
 public:
  explicit WaveAssigner(const SystemOrder& order) : order_{&order}, waves_(order.steps.size()) {}

  /// Returns the wave within the step's stage.
  std::size_t place(std::size_t position) {
    const Step& step = order_->steps[position];
    if (ends_stage(step)) {
      stage_begin_ = stage_end_;
      return 0;
    }
    const std::span<const Access> accesses = step.body->traits().accesses;
    std::size_t wave = std::max(stage_begin_, first_wave_after(step.gate));
    for (const std::size_t condition : step.conditions) wave = std::max(wave, waves_[condition]);
    for (const Access& access : accesses) wave = std::max(wave, history_.first_wave_for(access));

    for (const Access& access : accesses) history_.include(step, access, wave);
    waves_[position] = wave;
    stage_end_ = std::max(stage_end_, wave + 1);
    return wave - stage_begin_;
  }

 private:
  /// Works out each gate once, when a step first needs it or a later one.
  std::size_t first_wave_after(std::size_t gate) {
    while (after_gates_.size() <= gate) {
      const Gate& next = order_->gates[after_gates_.size()];
      std::size_t wave = 0;
      for (const std::size_t other : next.gates) wave = std::max(wave, after_gates_[other]);
      for (const std::size_t step : next.steps) {
        if (!ends_stage(order_->steps[step])) wave = std::max(wave, waves_[step] + 1);
      }
      after_gates_.push_back(wave);
    }
    return after_gates_[gate];
  }

  const SystemOrder* order_;
  std::vector<std::size_t> waves_;        ///< By step.
  std::vector<std::size_t> after_gates_;  ///< By gate: the first wave after all that it waits for.
  AccessHistory history_;
  std::size_t stage_begin_ = 0;
  std::size_t stage_end_ = 0;
};

}  // namespace

std::vector<std::size_t> assign_waves(const SystemOrder& order) {
  WaveAssigner assigner{order};
  std::vector<std::size_t> waves(order.steps.size());
  for (std::size_t position = 0; position < waves.size(); ++position) waves[position] = assigner.place(position);
  return waves;
}

}  // namespace tock::detail
