#pragma once

#include "scenario.hpp"
#include "type_slot.hpp"

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

namespace bench::mixed {

/// Deferred work as a game would write it by hand: a typed vector for each kind of request, applied in bulk. It keeps
/// no order between kinds, and checks nothing. `Store` has the library's bulk operations.
template <class Store>
class RequestVectors {
 public:
  using Entity = typename Store::Entity;

  explicit RequestVectors(Store& store) : store_{&store} {}

  /// Takes the id at once, which only works on one thread.
  template <class... T>
  TOCK_BENCH_INLINE Entity make(T&&... values) {
    const Entity entity = store_->new_id();
    if constexpr (sizeof...(T) != 0) {
      auto& spawns = list<Spawns<true, T...>>(spawn_lists_);
      spawns.ids.push_back(entity);
      (std::get<std::vector<T>>(spawns.values).push_back(static_cast<T&&>(values)), ...);
    }
    return entity;
  }

  /// Like `make` for a caller that needs no id, so that the ids are made in bulk.
  template <class... T>
  TOCK_BENCH_INLINE void spawn(T&&... values) {
    auto& spawns = list<Spawns<false, T...>>(spawn_lists_);
    (std::get<std::vector<T>>(spawns.values).push_back(static_cast<T&&>(values)), ...);
  }

  template <class... T>
  TOCK_BENCH_INLINE Entity make_child(Entity parent, T&&... values) {
    return edges_.emplace_back(make(static_cast<T&&>(values)...), parent).first;
  }

  /// The entity must lack the component.
  template <class T>
  TOCK_BENCH_INLINE void insert(Entity entity, T&& value) {
    auto& toggles = list<Toggles<T>>(toggle_lists_);
    toggles.inserts.push_back(entity);
    toggles.values.push_back(static_cast<T&&>(value));
  }

  template <class T>
  TOCK_BENCH_INLINE void remove(Entity entity) {
    list<Toggles<T>>(toggle_lists_).removes.push_back(entity);
  }

  TOCK_BENCH_INLINE void destroy(Entity entity) { destroys_.push_back(entity); }

  void flush() {
    for (const auto& spawns : spawn_lists_) spawns->flush(*store_);
    for (const auto& toggles : toggle_lists_) toggles->flush(*store_);
    for (const auto& [child, parent] : edges_) store_->attach(child, parent);
    if (!destroys_.empty()) store_->destroy_all(destroys_);
    edges_.clear();
    destroys_.clear();
  }

 private:
  struct List {
    virtual ~List() = default;
    virtual void flush(Store& store) = 0;
  };
  using Lists = std::vector<std::unique_ptr<List>>;

  template <bool HasIds, class... T>
  struct Spawns : List {
    void flush(Store& store) override {
      if (std::get<0>(values).empty()) return;
      if constexpr (HasIds) {
        store.fill_all(ids, std::get<std::vector<T>>(values)...);
      } else {
        ids.resize(std::get<0>(values).size());
        store.spawn_all(ids, std::get<std::vector<T>>(values)...);
      }
      ids.clear();
      (std::get<std::vector<T>>(values).clear(), ...);
    }

    std::vector<Entity> ids;
    std::tuple<std::vector<T>...> values;
  };

  template <class T>
  struct Toggles : List {
    void flush(Store& store) override {
      store.insert_all(inserts, values);
      store.template remove_all<T>(removes);
      inserts.clear();
      removes.clear();
      values.clear();
    }

    std::vector<Entity> inserts;
    std::vector<Entity> removes;
    std::vector<T> values;
  };

  template <class ListType>
  TOCK_BENCH_INLINE ListType& list(Lists& owner) {
    List*& found = by_slot_[type_slot<ListType>];
    if (found == nullptr) [[unlikely]]
      found = add_list<ListType>(owner);
    return static_cast<ListType&>(*found);
  }

  template <class ListType>
  [[gnu::noinline]] static List* add_list(Lists& owner) {
    return owner.emplace_back(std::make_unique<ListType>()).get();
  }

  Store* store_;
  List* by_slot_[max_type_slots]{};
  Lists spawn_lists_;
  Lists toggle_lists_;
  std::vector<std::pair<Entity, Entity>> edges_;
  std::vector<Entity> destroys_;
};

}  // namespace bench::mixed
