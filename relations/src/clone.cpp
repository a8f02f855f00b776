#include <tock/core/extension.hpp>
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

// It recurses as deep as the C++ type is nested.
// NOLINTBEGIN(misc-no-recursion)
void remap_ids(const ValueType& type, void* value, const CopyOf& copies) {
  if (type.kind == Kind::entity) {
    if (const auto found = copies.find(*static_cast<Entity*>(value)); found != copies.end())
      *static_cast<Entity*>(value) = found->second;
  } else if (type.kind == Kind::coded) {
    type.edit_stored(value, FunctionRef<void*>{[&](void* stored) { remap_ids(*type.element, stored, copies); }});
  } else if (type.element != nullptr) {
    const Elements elements = type.kind == Kind::list ? type.elements_of(value) : Elements{value, type.count};
    auto* const first = static_cast<std::byte*>(const_cast<void*>(elements.data));
    for (std::size_t i = 0; i < elements.count; ++i) remap_ids(*type.element, first + i * type.element->size, copies);
  }
  for (const Field& field : type.fields) remap_ids(*field.type, static_cast<std::byte*>(value) + field.offset, copies);
}
// NOLINTEND(misc-no-recursion)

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
    if (type.local) return true;
    if (clone_->drops_prefab && type.name == type_of<Prefab>.name) return true;
    const RelationKeeper* const keeper = RelationKeeper::of(*world_, type);
    if (keeper == nullptr || !keeper->options().displaces) return false;
    return !copies_.contains(target(*world_, type, original));
  }

  [[nodiscard]] bool is_edge_end(const ComponentType& type) const noexcept {
    return type.add_remove_token != nullptr && edge_permits_.may_add_remove(type);
  }

  /// Whether it is an edge whose copy would join the same pair.
  [[nodiscard]] bool is_outside_edge(Entity original) const {
    std::size_t ends_outside = 0;
    for (const ComponentType* type : world_->components(original)) {
      if (is_edge_end(*type) && !copies_.contains(target(*world_, *type, original))) ++ends_outside;
    }
    return ends_outside == 2;
  }

  Result<void> copy_values() {
    for (const Entity original : originals_) {
      if (is_outside_edge(original)) {
        return Error{.code = ErrorCode::already_present,
                     .entity = original,
                     .detail = "a pair has at most one edge, so an edge is cloned only with one of its ends"};
      }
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
    if (type.value == nullptr && !is_edge_end(type) && type.size() != 0) {
      return Error{.code = ErrorCode::undescribed_component,
                   .component = std::string{type.name},
                   .detail = "cloning needs TOCK_COMPONENT or TOCK_OPAQUE_COMPONENT, to know where the ids are"};
    }
    return bundle.add_copy(type, world_->find(original, type), permits_for(type)).transform([&](void* copy) {
      if (const ValueType* value = is_edge_end(type) ? type_of<EdgeEnd>.value : type.value)
        values_.emplace_back(value, copy);
    });
  }

  [[nodiscard]] const Permits& permits_for(const ComponentType& type) const noexcept {
    return is_edge_end(type) ? edge_permits_ : clone_->permits;
  }

  Result<void> spawn_copies() {
    // All come alive first, so that a relation may point at any of them.
    for (const Entity original : std::span{originals_}.subspan(1)) {
      const Result<Entity> copy = world_->spawn();
      if (!copy) return copy.error();
      copies_[original] = *copy;
    }
    for (const auto& [type, value] : values_) remap_ids(*type, value, copies_);
    for (std::size_t i = 0; i < originals_.size(); ++i) {
      if (Result<void> inserted = world_->insert(copies_[originals_[i]], std::move(bundles_[i])); !inserted)
        return inserted;
    }
    return {};
  }

  /// With several relations, no one order of inserting gives every mirror its original's order.
  void restore_mirror_order() {
    for (const KnownRelation& relation : relations_) {
      for (const Entity original : originals_) {
        for (const Entity source : sources(*world_, *relation.type, original)) {
          if (const auto copy = copies_.find(source); copy != copies_.end())
            reorder_mirror(*world_, *relation.type, copy->second, {}, permits_for(*relation.type)).value();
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
  std::vector<std::pair<const ValueType*, void*>> values_;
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
