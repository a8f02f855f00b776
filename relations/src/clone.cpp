#include <tock/relations/clone.hpp>
#include <tock/relations/edges.hpp>

#include "subtree.hpp"

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace tock::detail {

namespace {

using CopyOf = std::unordered_map<Entity, Entity>;

/// Appends the address of each id inside a value. It recurses as deep as the C++ type is nested.
// NOLINTNEXTLINE(misc-no-recursion)
void find_ids(const ValueType& type, void* value, std::vector<Entity*>& ids) {
  if (type.kind == Kind::entity) return ids.push_back(static_cast<Entity*>(value));
  for (const Field& field : type.fields) find_ids(*field.type, static_cast<std::byte*>(value) + field.offset, ids);
  if (type.element == nullptr) return;
  const Elements elements = type.kind == Kind::list ? type.elements_of(value) : Elements{value, type.count};
  auto* const first = static_cast<std::byte*>(const_cast<void*>(elements.data));
  for (std::size_t i = 0; i < elements.count; ++i) find_ids(*type.element, first + i * type.element->size, ids);
}

/// One clone. All that can be refused happens in `copy_values`, before the world changes.
class Cloner {
 public:
  Cloner(World& world, const Clone& clone, Permits edge_permits)
      : world_{&world},
        clone_{&clone},
        edge_permits_{edge_permits},
        relations_{relations_of(world)},
        originals_{linked_subtree(world, relations_, {clone.original})} {
    for (const Entity original : originals_) copies_.emplace(original, Entity{});
  }

  Result<void> copy_into(Entity root) {
    copies_[originals_.front()] = root;
    Result<void> outcome = copy_values().and_then([this] { return spawn_copies(); });
    if (outcome) {
      restore_mirror_order();
    } else {
      for (const Entity original : originals_) static_cast<void>(world_->despawn(copies_[original]));
    }
    return outcome;
  }

 private:
  [[nodiscard]] bool is_left_off(const ComponentType& type, Entity original) const {
    if (clone_->drops_prefab && type.name == type_of<Prefab>.name) return true;
    const RelationKeeper* const keeper = RelationKeeper::of(*world_, type);
    if (keeper == nullptr || !keeper->options().displaces) return false;
    return !copies_.contains(world_->cells().entity(Position::of(keeper, original).links->target));
  }

  Result<void> copy_values() {
    for (const Entity original : originals_) {
      Bundle& bundle = bundles_.emplace_back();
      for (const ComponentType* type : world_->components(original)) {
        if (is_left_off(*type, original)) continue;
        if (Result<void> copied = copy_value(original, *type, bundle); !copied) {
          Error error = std::move(copied).error();
          error.entity = original;
          return error;
        }
      }
    }
    return {};
  }

  Result<void> copy_value(Entity original, const ComponentType& type, Bundle& bundle) {
    const bool is_edge_end = type.add_remove_token != nullptr && edge_permits_.may_add_remove(type);
    if (type.value == nullptr && !is_edge_end && type.size() != 0) {
      return Error{.code = ErrorCode::undescribed_component,
                   .component = std::string{type.name},
                   .detail = "cloning needs TOCK_COMPONENT or TOCK_OPAQUE_COMPONENT, to know where the ids are"};
    }
    return bundle.add_copy(type, world_->find(original, type), is_edge_end ? edge_permits_ : clone_->permits)
        .transform([&](void* copy) {
          if (const ValueType* value = is_edge_end ? type_of<EdgeEnd>.value : type.value) find_ids(*value, copy, ids_);
        });
  }

  Result<void> spawn_copies() {
    // All come alive first, so that a relation may point at any of them.
    for (const Entity original : std::span{originals_}.subspan(1)) {
      const Result<Entity> copy = world_->spawn();
      if (!copy) return copy.error();
      copies_[original] = *copy;
    }
    for (Entity* id : ids_) {
      if (const auto found = copies_.find(*id); found != copies_.end()) *id = found->second;
    }
    for (std::size_t i = 0; i < originals_.size(); ++i) {
      if (Result<void> inserted = world_->insert(copies_[originals_[i]], std::move(bundles_[i])); !inserted)
        return inserted;
    }
    return {};
  }

  /// With several relations, no one order of inserting gives every mirror its original's order.
  void restore_mirror_order() {
    for (const KnownRelation& relation : relations_) {
      RelationKeeper& keeper = *RelationKeeper::edit(*world_, *relation.type);
      for (const Entity original : originals_) {
        for (const Entity source : sources(*world_, *relation.type, original)) {
          if (const auto copy = copies_.find(source); copy != copies_.end())
            keeper.move_before(world_->cells().find(copy->second), Cell::none);
        }
      }
    }
  }

  World* world_;
  const Clone* clone_;
  Permits edge_permits_;
  std::vector<KnownRelation> relations_;
  std::vector<Entity> originals_;
  CopyOf copies_;
  std::vector<Bundle> bundles_;
  std::vector<Entity*> ids_;
};

}  // namespace

Result<void> Clone::apply(World& world, Entity root) const {
  if (!world.alive(root)) return {};  // Its spawn was rejected, and has said why.
  if (world.alive(original)) return Cloner{world, *this, Permits{EdgeMaker::token()}}.copy_into(root);
  static_cast<void>(world.despawn(root));
  return Error{.code = ErrorCode::stale_entity, .entity = original};
}

Result<void> MakePrefab::apply(World& world, Entity root) {
  if (!world.alive(root)) return Error{.code = ErrorCode::stale_entity};
  for (const Entity entity : linked_subtree(world, relations_of(world), {root})) {
    if (Result<void> inserted = world.insert(entity, Prefab{}); !inserted) return inserted;
  }
  return {};
}

}  // namespace tock::detail
