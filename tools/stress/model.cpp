#include "model.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace tock::stress {

void Model::play_tick(std::span<const Command> commands) {
  trace.clear();
  moment();
  bool stirred = false;
  while (!commands.empty()) {
    const Author& author = scenario_->authors[commands.front().slot.author];
    if (author.stage >= first_system && !std::exchange(stirred, true)) stir();
    std::size_t count = 1;
    while (author.way != Author::Way::direct && count < commands.size() &&
           scenario_->authors[commands[count].slot.author].stage == author.stage) {
      ++count;
    }
    play_stage(commands.first(count));
    commands = commands.subspan(count);
  }
  if (!stirred) stir();
}

void Model::play_stage(std::span<const Command> commands) {
  std::vector<Command> buffer;
  buffer.reserve(commands.size());
  for (const Command& command : commands) buffer.push_back(recorded(command, nobody));
  for (const Command& command : buffer) {
    author_ = command.slot.author;
    const std::size_t living = state_.size();
    run(command);
    drain(living);
  }
}

void Model::stir() {
  const Type amber = scenario_->type_named("Amber");
  for (auto& [name, record] : state_) {
    if (scenario_->stirs && record.components.contains(amber)) ++record.components.at(amber).number;
  }
}

std::span<const Name> Model::sources(Name target, Type relation) const {
  const auto record = state_.find(target);
  if (record == state_.end() || !record->second.sources.contains(relation)) return {};
  return record->second.sources.at(relation);
}

const Value* Model::find(Name entity, Type type) const {
  const auto record = state_.find(entity);
  if (record == state_.end() || !record->second.components.contains(type)) return nullptr;
  return &record->second.components.at(type);
}

/// A name whose spawn has not been recorded has no id yet, and stands for nobody.
Command Model::recorded(Command command, Name own) {
  const auto resolve = [&](Name& name) {
    const bool has_id = name >= first_hook_born ? name < next_hook_born_ : name < has_id_.size() && has_id_[name];
    name = name == hooks_own ? own : (has_id ? name : nobody);
  };
  for (Value& value : command.values) resolve(value.target);
  resolve(command.sibling);
  if (command.only_if_alive != nobody) resolve(command.only_if_alive);
  if (command.verb != Verb::spawn) {
    resolve(command.entity);
  } else if (own != nobody) {
    command.entity = next_hook_born_++;
  } else {
    has_id_.resize(std::max<std::size_t>(has_id_.size(), command.entity + 1));
    has_id_[command.entity] = true;
  }
  return command;
}

void Model::run(const Command& command) {
  if (command.only_if_alive != nobody && !state_.contains(command.only_if_alive)) return;
  switch (command.verb) {
    case Verb::remove: return remove(command.entity, command.values, Why::command);
    case Verb::despawn: return despawn(command.entity);
    case Verb::place_before: return place_before(command.entity, command.sibling);
    case Verb::despawn_children: return despawn_children(command.entity);
    default: write(command);
  }
}

void Model::drain(std::size_t living) {
  std::size_t budget = scenario_->hook_budget +
                       scenario_->hook_budget_per_entity * (scenario_->actors + std::max(living, state_.size()));
  draining_ = true;
  for (; !queue_.empty() && budget != 0; --budget) {
    const Command command = std::move(queue_.front());
    queue_.pop_front();
    run(command);
  }
  if (!queue_.empty()) reject(What::hook_overflow, queue_.front().entity);
  queue_.clear();
  draining_ = false;
}

bool Model::passes(const Command& command, const std::vector<Value>& values) {
  const Name entity = command.entity;
  if (command.verb != Verb::spawn && !state_.contains(entity)) return reject(What::stale_entity, entity);
  for (const auto& [type, number, target] : values) {
    const TypeSpec& spec = scenario_->types[type];
    if (!spec.relation) continue;
    if (!state_.contains(target)) return reject(What::dead_target, entity, target, type);
    if (!spec.exclusive && find(entity, type) != nullptr) return reject(What::already_present, entity, target, type);
    if (!spec.acyclic || (target != entity && sources(entity, type).empty())) continue;
    for (Name above = target; above != nobody;) {
      if (above == entity) return reject(What::cycle, entity, target, type);
      const Value* const link = find(above, type);
      above = link != nullptr ? link->target : nobody;
    }
  }
  return true;
}

bool Model::write(const Command& command) {
  const Name entity = command.entity;
  std::vector<Value> values = command.values;
  if (command.verb == Verb::insert_if_absent)
    std::erase_if(values, [&](const Value& value) { return find(entity, value.type) != nullptr; });
  if (!passes(command, values)) return false;

  for (const Value& value : values) {
    const std::span<const Name> holders = sources(value.target, value.type);
    if (scenario_->types[value.type].one_to_one && !holders.empty() && holders[0] != entity)
      remove(holders[0], {value}, Why::displacement);
  }
  for (const Value& value : values) {
    if (find(entity, value.type) != nullptr) fire(What::replace, value.type, entity, Why::command);
  }

  std::map<Type, Value> written;
  std::vector<Type> reached;
  reached.reserve(values.size());
  for (const Value& value : values) reached.push_back(written.emplace(value.type, value).first->first);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Type required : scenario_->types[reached[next]].required) {
      if (std::ranges::count(reached, required) != 0) continue;
      reached.push_back(required);
      if (find(entity, required) == nullptr) written[required] = {required};
    }
  }

  std::vector<Type> added;
  Record& record = state_[entity];
  for (const auto& [type, value] : written) {
    const Value* const old = find(entity, type);
    if (old == nullptr) added.push_back(type);
    if (scenario_->types[type].relation && (old == nullptr || old->target != value.target)) {
      if (old != nullptr) unlink(entity, type);
      state_.at(value.target).sources[type].push_back(entity);
    }
    record.components[type] = value;
  }
  place_in_rows(entity);
  moment();
  for (const Type type : added) fire(What::add, type, entity, Why::command);
  for (const auto& [type, value] : written) fire(What::insert, type, entity, Why::command);
  return true;
}

void Model::remove(Name entity, const std::vector<Value>& values, Why why) {
  std::vector<Type> present;
  for (const Value& value : values) {
    if (find(entity, value.type) != nullptr) present.push_back(value.type);
  }
  for (const What event : {What::replace, What::remove}) {
    for (const Type type : present) fire(event, type, entity, why);
  }
  for (const Type type : present) {
    if (scenario_->types[type].relation) unlink(entity, type);
    state_.at(entity).components.erase(type);
  }
  if (!present.empty()) place_in_rows(entity);
  moment();
}

std::vector<Name> Model::gather(Name root) {
  struct Visit {
    Name entity;
    std::vector<Name> waiting;  ///< The next one is last.
  };
  std::vector<Name> doomed;
  std::set<Name> marked;
  std::vector<Visit> path;
  const auto enter = [&](Name entity) {
    if (!marked.insert(entity).second) return;
    std::vector<Name>& waiting = path.emplace_back(Visit{entity, {}}).waiting;
    for (const auto& [type, list] : state_.at(entity).sources) {
      if (scenario_->types[type].linked) waiting.insert(waiting.begin(), list.rbegin(), list.rend());
    }
    deepest_cascade = std::max(deepest_cascade, path.size());
  };
  for (enter(root); !path.empty();) {
    if (path.back().waiting.empty()) {
      doomed.push_back(path.back().entity);
      path.pop_back();
    } else {
      const Name source = path.back().waiting.back();
      path.back().waiting.pop_back();
      enter(source);
    }
  }
  return doomed;
}

void Model::despawn(Name root) {
  if (!state_.contains(root)) return;
  const std::vector<Name> doomed = gather(root);
  const std::set<Name> is_doomed{doomed.begin(), doomed.end()};
  largest_cascade = std::max(largest_cascade, doomed.size());
  for (const Name entity : doomed) {
    for (const What event : {What::despawn, What::replace, What::remove}) {
      for (const auto& [type, value] : state_.at(entity).components)
        fire(event, type, entity, entity == root ? Why::command : Why::cascade);
    }
  }
  std::vector<std::pair<Name, Type>> losses;
  for (const Name entity : doomed) {
    for (const auto& [type, list] : state_.at(entity).sources) {
      for (const Name source : list) {
        if (is_doomed.contains(source)) continue;
        fire(What::replace, type, source, Why::dead_target);
        fire(What::remove, type, source, Why::dead_target);
        losses.emplace_back(source, type);
      }
    }
  }
  move_survivors(losses);
  for (const Name entity : doomed) {
    for (const auto& [type, value] : state_.at(entity).components) {
      if (scenario_->types[type].relation && !is_doomed.contains(value.target)) unlink(entity, type);
    }
  }
  for (const Name entity : doomed) {
    state_.erase(entity);
    row_order_.erase(entity);
  }
  moment();
}

void Model::place_before(Name source, Name sibling) {
  if (!state_.contains(source)) return static_cast<void>(reject(What::stale_entity, source));
  const Value* const link = find(sibling, child_of_);
  if (link == nullptr) {
    reject(state_.contains(sibling) ? What::missing_component : What::dead_target, source, sibling, child_of_);
    return;
  }
  const Value wanted = *link;
  const Value* const own = find(source, child_of_);
  if (source == sibling || ((own == nullptr || *own != wanted) && !write({Verb::insert, source, {wanted}}))) return;
  std::vector<Name>& children = state_.at(wanted.target).sources.at(child_of_);
  std::erase(children, source);
  children.insert(std::ranges::find(children, sibling), source);
  moment();
}

void Model::despawn_children(Name parent) {
  const std::span<const Name> listed = sources(parent, child_of_);
  const std::vector<Name> children{listed.begin(), listed.end()};
  const std::size_t deepest = deepest_cascade;
  const bool would_die =
      std::ranges::any_of(children, [&](Name child) { return std::ranges::count(gather(child), parent) != 0; });
  deepest_cascade = deepest;
  if (would_die) return static_cast<void>(reject(What::cycle, parent, nobody, child_of_));
  for (const Name child : children) despawn(child);
}

/// One that loses several relations moves once, in the turn of the first by name.
void Model::move_survivors(const std::vector<std::pair<Name, Type>>& losses) {
  std::map<Name, std::set<Type>> lost;
  for (const auto& [source, type] : losses) {
    state_.at(source).components.erase(type);
    lost[source].insert(type);
  }
  for (const auto& [source, type] : losses) {
    if (type == *lost.at(source).begin()) place_in_rows(source);
  }
}

void Model::place_in_rows(Name entity) {
  TypeSet types = 0;
  for (const auto& [type, value] : state_.at(entity).components) types |= set_of(type);
  row_order_.place(entity, types);
}

void Model::unlink(Name source, Type relation) {
  std::map<Type, std::vector<Name>>& lists = state_.at(find(source, relation)->target).sources;
  std::erase(lists.at(relation), source);
  if (lists.at(relation).empty()) lists.erase(relation);
}

void Model::fire(What event, Type type, Name entity, Why why) {
  const Value value = *find(entity, type);
  trace.push_back({event, entity, value.target, type, value.number, why});
  moment();
  for (const Rule& rule : scenario_->rules) {
    if (rule.event != event || rule.type != type || value.number % rule.every != 0) continue;
    for (const Command& command : rule.commands) queue_.push_back(recorded(command, entity));
  }
}

bool Model::reject(What code, Name entity, Name target, Type type) {
  trace.push_back({code, entity, target, type, author_, Why::command, draining_});
  moment();
  return false;
}

void Model::moment() const {
  if (on_moment) on_moment();
}

}  // namespace tock::stress
