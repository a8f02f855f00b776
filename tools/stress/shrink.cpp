#include "shrink.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tock::stress {
namespace {

/// No step moves a command ahead of another or apart from its slot, so no id comes out of reach.
class Shrinker {
 public:
  Shrinker(Scenario scenario, const std::function<bool(const Scenario&)>& still_fails,
           const std::function<bool()>& give_up)
      : best_{std::move(scenario)}, still_fails_{still_fails}, give_up_{give_up} {}

  Scenario run() {
    for (std::uint64_t before = ~steps_; std::exchange(before, steps_) != steps_;) {
      simplify_whole();
      thin_out([](Scenario& scenario) -> auto& { return scenario.rules; });
      thin_out([](Scenario& scenario) -> auto& { return scenario.commands; });
      for (std::size_t i = 0; i < best_.types.size(); ++i)
        thin_out([i](Scenario& scenario) -> auto& { return scenario.types[i].required; });
      for (std::size_t i = 0; i < best_.rules.size(); ++i) {
        thin_out([i](Scenario& scenario) -> auto& { return scenario.rules[i].commands; });
        attempt([i](Scenario& scenario) { return std::exchange(scenario.rules[i].every, 1) != 1; });
      }
      for (std::size_t i = 0; i < best_.commands.size() && !give_up_(); ++i) simplify_command(i);
    }
    return std::move(best_);
  }

 private:
  /// `edit` returns whether it changed anything.
  template <class Edit>
  bool attempt(const Edit& edit) {
    if (give_up_()) return false;
    Scenario candidate = best_;
    if (!edit(candidate) || !still_fails_(candidate)) return false;
    best_ = std::move(candidate);
    ++steps_;
    return true;
  }

  /// Drops ever shorter stretches of a list, from its end, where they are least likely to be needed.
  template <class ListIn>
  void thin_out(const ListIn& list_in) {
    for (std::ptrdiff_t length = std::ssize(list_in(best_)); length != 0; length /= 2) {
      for (std::ptrdiff_t end = std::ssize(list_in(best_)); end > 0 && !give_up_(); end -= length) {
        attempt([&](Scenario& scenario) {
          auto& list = list_in(scenario);
          list.erase(list.begin() + std::max<std::ptrdiff_t>(end - length, 0), list.begin() + end);
          return true;
        });
      }
    }
  }

  void simplify_whole() {
    while (attempt([](Scenario& scenario) {
      if (scenario.ticks <= 1) return false;
      --scenario.ticks;
      std::erase_if(scenario.commands, [&](const Command& command) { return command.slot.tick >= scenario.ticks; });
      return true;
    })) {
    }
    attempt([](Scenario& scenario) { return std::exchange(scenario.stirs, false); });
    attempt([](Scenario& scenario) { return std::exchange(scenario.transforms, false); });
    attempt([](Scenario& scenario) {
      bool moved = std::exchange(scenario.ticks, 1) != 1;
      for (Command& command : scenario.commands) moved = std::exchange(command.slot, {}) != Slot{} || moved;
      return moved;
    });
  }

  void simplify_command(std::size_t index) {
    thin_out([index](Scenario& scenario) -> auto& { return scenario.commands[index].values; });
    attempt([index](Scenario& scenario) {
      return std::exchange(scenario.commands[index].only_if_alive, nobody) != nobody;
    });
    attempt([index](Scenario& scenario) {
      Verb& verb = scenario.commands[index].verb;
      return verb == Verb::insert_if_absent && std::exchange(verb, Verb::insert) != Verb::insert;
    });
  }

  Scenario best_;
  const std::function<bool(const Scenario&)>& still_fails_;
  const std::function<bool()>& give_up_;
  std::uint64_t steps_ = 0;
};

}  // namespace

Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& still_fails,
                const std::function<bool()>& give_up) {
  return Shrinker{std::move(scenario), still_fails, give_up}.run();
}

}  // namespace tock::stress
