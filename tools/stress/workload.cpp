#include "generate.hpp"
#include "model.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace tock::stress {
namespace {

/// Plays each command on a model as it writes it. So it knows what apply will find, and can aim for collisions.
class Playwright {
 public:
  Playwright(Scenario& scenario, const Palette& palette, Dice& dice)
      : scenario_{scenario}, palette_{palette}, dice_{dice}, model_{scenario} {}

  void write() {
    const bool is_huge = dice_.one_in(200);
    population_ = 4 + dice_.up_to(1000);
    longest_run_ = is_huge ? 30'000 : dice_.pick(std::array<std::uint32_t, 4>{4, 40, 700, 700});
    work_left_ = is_huge ? 600'000 : 100'000;
    const std::uint32_t ticks = is_huge ? 3 : 2 + dice_.below(9);
    for (; scenario_.ticks < ticks && work_left_ > 0; ++scenario_.ticks) {
      for (std::uint32_t author = 0; author < scenario_.authors.size(); ++author) write_author(author, is_huge);
    }
  }

 private:
  void write_author(std::uint32_t author, bool is_huge) {
    if (author == first_system) model_.stir();
    if (author == 0 || scenario_.authors[author].stage != scenario_.authors[author - 1].stage) begin_stage();
    std::vector<std::uint32_t> actors(author < first_system ? dice_.below(3) : dice_.up_to(is_huge ? 2 : 30));
    for (std::uint32_t& actor : actors)
      actor = scenario_.authors[author].has_lanes() ? dice_.below(scenario_.actors) : 0;
    std::ranges::sort(actors);
    for (const std::uint32_t actor : actors) {
      const Slot slot{scenario_.ticks, author, actor};
      if (std::exchange(slot_, slot) != slot) slot_names_ = scenario_.end_of_names;
      write_motif();
    }
  }

  void begin_stage() {
    stage_names_ = scenario_.end_of_names;
    stage_hook_born_ = model_.end_of_hook_born();
    cast_.clear();
    for (const auto& [name, record] : model_.state()) cast_.push_back(name);
  }

  void write_motif() {
    if (model_.state().size() > population_ && dice_.one_in(2)) return sweep(Verb::despawn, 0);
    switch (dice_.below(12)) {
      case 0:
      case 1: return burst();
      case 2:
      case 3:
      case 4: return sweeps();
      case 5: return dead_target();
      case 6: return cycle();
      case 7: return dying_tree();
      case 8: return tree();
      default:
        for (std::uint32_t left = dice_.up_to(30); left != 0; --left) {
          const Verb verb = dice_.pick(palette_.verbs);
          const TypeSet types = dice_.pick(palette_.bundles);
          Command command = make(verb, types, anyone());
          if (dice_.one_in(10) && scenario_.authors[slot_.author].way != Author::Way::direct)
            command.only_if_alive = anyone();
          emit(std::move(command));
        }
    }
  }

  std::uint32_t run_length(std::size_t most) { return dice_.one_in(3) ? 1 + dice_.below(most) : dice_.up_to(most); }

  // Motifs.

  void burst() {
    // By chance alone, few runs would have a hook that records.
    const bool meets_rule = scenario_.seed % 4 == 0 && !scenario_.rules.empty();
    const TypeSet types = meets_rule ? set_of(dice_.pick(scenario_.rules).type) : dice_.pick(palette_.bundles);
    for (std::uint32_t left = dice_.up_to(longest_run_); left != 0; --left) {
      Command command = make(Verb::spawn, types, nobody);
      command.typed = command.typed || meets_rule;
      emit(std::move(command));
    }
  }

  /// Each meets what the one before it left.
  void sweeps() {
    const TypeSet types = dice_.pick(palette_.bundles);
    for (std::uint32_t left = 1 + dice_.below(6); left != 0; --left) {
      const Verb verb = dice_.pick(palette_.verbs);
      const bool changes_population = verb == Verb::spawn || verb == Verb::despawn;
      sweep(changes_population && left != 1 ? Verb::insert : verb, types);
    }
  }

  /// One kind of command on many entities, some of them twice.
  void sweep(Verb verb, TypeSet types) {
    // Neighbours are likely to share a table, which makes for long batches.
    const bool in_order = !cast_.empty() && dice_.one_in(2);
    std::size_t next = dice_.below(cast_.size());
    Name entity = nobody;
    for (std::uint32_t left = run_length(std::min<std::size_t>(longest_run_, 8 + 2 * model_.state().size())); left != 0;
         --left) {
      if (entity == nobody || !dice_.one_in(12)) entity = in_order ? cast_[next++ % cast_.size()] : anyone();
      emit(make(verb, types, entity));
    }
  }

  /// A chain, a fan or something between. Then it may fall, from its root or leaf by leaf.
  void tree() {
    const Type relation = dice_.pick(palette_.relations);
    const std::uint32_t shape = dice_.below(3);
    const Name root = emit(make(Verb::spawn, 0, nobody));
    std::vector<Name> nodes{root};
    for (std::uint32_t left = run_length(longest_run_); left != 0; --left)
      nodes.push_back(
          link(Verb::spawn, nobody, relation, shape == 0 ? nodes.back() : (shape == 1 ? root : dice_.pick(nodes))));
    link(Verb::insert, root, relation, nodes.back());
    if (dice_.one_in(2)) return despawn(dice_.one_in(2) ? root : dice_.pick(nodes));
    dice_.shuffle(nodes);
    nodes.resize(dice_.below(nodes.size()));
    for (const Name node : nodes) despawn(node);
  }

  void dead_target() {
    const Type relation = dice_.pick(palette_.relations);
    const Name target = anyone();
    despawn(target);
    despawn(target);
    link(Verb::insert, anyone(), relation, target);
    link(Verb::spawn, nobody, relation, link(Verb::spawn, nobody, relation, target));
  }

  void cycle() {
    const Type relation = dice_.pick(palette_.relations);
    const Name top = anyone();
    const Name bottom = below(top, relation);
    link(Verb::insert, top, dice_.one_in(3) ? dice_.pick(palette_.relations) : relation, bottom);
  }

  /// Reparents into and out of a tree, before and after it dies.
  void dying_tree() {
    const Type relation = dice_.pick(palette_.relations);
    const Name root = anyone();
    const std::array<Name, 4> involved{below(root, relation), below(root, relation), anyone(), anyone()};
    for (std::uint32_t left = 2 + dice_.below(6); left != 0; --left) {
      const Name source = dice_.pick(involved);
      dice_.one_in(3) ? despawn(root) : static_cast<void>(link(Verb::insert, source, relation, dice_.pick(involved)));
    }
  }

  // Choosing entities. An id from another slot of this stage is out of reach, since the two may record at once.

  [[nodiscard]] bool is_in_reach(Name name) const noexcept {
    return name >= first_hook_born ? name < stage_hook_born_ : name < stage_names_ || name >= slot_names_;
  }

  /// Mostly alive.
  Name anyone() {
    if (dice_.one_in(30))
      return stage_names_ != first_name ? first_name + dice_.below(stage_names_ - first_name) : nobody;
    Name name = nobody;
    for (int tries = 0; tries < 3 && !model_.state().contains(name); ++tries) {
      const std::uint32_t own = scenario_.end_of_names - slot_names_;
      const std::uint32_t drawn = dice_.below(own + cast_.size());
      name = drawn < own ? slot_names_ + drawn : (cast_.empty() ? nobody : cast_[drawn - own]);
    }
    return name;
  }

  Name below(Name entity, Type relation) {
    Name found = entity;
    for (std::uint32_t left = dice_.up_to(100); left != 0 && !model_.sources(entity, relation).empty(); --left) {
      entity = dice_.pick(model_.sources(entity, relation));
      if (is_in_reach(entity)) found = entity;
    }
    return found;
  }

  // Writing commands.

  Command make(Verb verb, TypeSet types, Name entity) {
    Command command = palette_.command(verb, types, scenario_, dice_);
    command.entity = entity;
    if (verb == Verb::place_before) command.sibling = anyone();
    for (Value& value : command.values) {
      if (verb != Verb::remove && scenario_.types[value.type].relation) value.target = anyone();
    }
    return command;
  }

  Name link(Verb verb, Name source, Type relation, Name target) {
    Command command = make(verb, set_of(relation), source);
    command.values[0].target = target;
    return emit(std::move(command));
  }

  void despawn(Name entity) { emit(make(Verb::despawn, 0, entity)); }

  /// Returns its entity. It drops the command once the scenario is long enough, which hooks can make it very soon.
  Name emit(Command command) {
    if (work_left_ <= 0) return nobody;
    if (command.verb == Verb::spawn) command.entity = scenario_.end_of_names++;
    command.slot = slot_;
    model_.trace.clear();
    model_.play_stage({&command, 1});
    work_left_ -= 1 + std::ssize(model_.trace);
    return scenario_.commands.emplace_back(std::move(command)).entity;
  }

  Scenario& scenario_;
  const Palette& palette_;
  Dice& dice_;
  Model model_;
  std::size_t population_ = 0;
  std::uint32_t longest_run_ = 0;
  std::ptrdiff_t work_left_ = 0;
  Slot slot_{};
  Name stage_names_ = first_name;  ///< The first name of this stage.
  Name slot_names_ = first_name;
  Name stage_hook_born_ = first_hook_born;
  std::vector<Name> cast_;  ///< Those alive when the stage began.
};

}  // namespace

void add_workload(Scenario& scenario, const Palette& palette, Dice& dice) {
  Playwright{scenario, palette, dice}.write();
}

}  // namespace tock::stress
