// The index folder finds entities by the value of a component. It uses only public headers.
#include <tock/core/extension.hpp>
#include <tock/core/hash.hpp>
#include <tock/relations/index.hpp>

#include <cstring>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace tock::detail {

namespace {

/// The order within a value follows from the ids, so an index adds nothing to the world's state.
class IndexKeeper final : public Keeper {
 public:
  static constexpr std::string_view kind = "tock.index";

  IndexKeeper(Cells cells, const ValueType& type) : Keeper{{.kind = kind}}, cells_{cells}, type_{&type} {}

  [[nodiscard]] const std::set<Entity>& find(const void* value) const {
    const auto found = groups_.find(stable_bytes(*type_, value));
    return found != groups_.end() ? found->second : nobody_;
  }

  Verdict check_write(const Write& write) override {
    // The write that was checked last may never have been linked.
    if (next_group_ != nullptr) drop_if_empty(*std::exchange(next_group_, nullptr));
    if (index_of(write.cell) >= group_of_.size()) group_of_.resize(index_of(write.cell) + 1);
    if (spare_.empty()) spare_.emplace();
    next_group_ = &*groups_.try_emplace(stable_bytes(*type_, write.value)).first;
    return {};
  }

  void link(const Write& write) noexcept override {
    if (group_of_[index_of(write.cell)] != next_group_) {
      unlink({&write.cell, 1});
      auto node = spare_.extract(spare_.begin());
      node.value() = write.entity;
      next_group_->second.insert(std::move(node));
    }
    group_of_[index_of(write.cell)] = std::exchange(next_group_, nullptr);
  }

  void unlink(std::span<const Cell> cells) noexcept override {
    for (const Cell cell : cells) {
      Group* const group =
          index_of(cell) < group_of_.size() ? std::exchange(group_of_[index_of(cell)], nullptr) : nullptr;
      if (group == nullptr) continue;
      group->second.erase(cells_.entity(cell));
      if (group != next_group_) drop_if_empty(*group);
    }
  }

  void forget(std::span<const Cell> doomed) noexcept override { unlink(doomed); }

  void clear() noexcept override {
    groups_.clear();
    group_of_.clear();
    next_group_ = nullptr;
  }

  /// For each entity: its id, its cell, and its value's bytes after their length.
  [[nodiscard]] bool copy_to(RawCopy& copy) const override {
    copy.clear();
    for (const auto& [value, entities] : groups_) {
      for (const Entity entity : entities) {
        const Copied head{entity, index_of(cells_.find(entity)), value.size()};
        const std::size_t at = copy.size();
        copy.resize(at + sizeof head + value.size());
        std::memcpy(&copy[at], &head, sizeof head);
        std::memcpy(&copy[at] + sizeof head, value.data(), value.size());
      }
    }
    return true;
  }

  void make_room_for(const RawCopy& copy) override {
    shrink();
    Copied head{};
    for (std::size_t at = 0; at < copy.size(); at += sizeof head + head.size) {
      std::memcpy(&head, &copy[at], sizeof head);
      Group& group =
          *staged_groups_.try_emplace({reinterpret_cast<const char*>(&copy[at]) + sizeof head, head.size}).first;
      group.second.insert(group.second.end(), head.entity);
      if (head.cell >= staged_group_of_.size()) staged_group_of_.resize(head.cell + 1);
      staged_group_of_[head.cell] = &group;
    }
  }

  void copy_from(const RawCopy& /*copy*/) noexcept override {
    clear();
    groups_.swap(staged_groups_);
    group_of_.swap(staged_group_of_);
  }

  void shrink() override {
    staged_groups_.clear();
    staged_group_of_.clear();
  }

  [[nodiscard]] Flaw audit(std::span<const Write> holders) const override {
    for (const Write& holder : holders) {
      const auto group = groups_.find(stable_bytes(*type_, holder.value));
      if (group == groups_.end() || !group->second.contains(holder.entity))
        return {"an index does not list an entity under its value", holder.entity};
    }
    std::size_t listed = 0;
    for (const auto& [value, entities] : groups_) listed += entities.size();
    return listed == holders.size() ? Flaw{} : Flaw{"an index lists an entity too many"};
  }

 private:
  using Groups = std::unordered_map<std::string, std::set<Entity>>;
  using Group = Groups::value_type;

  struct Copied {
    Entity entity;
    std::size_t cell;
    std::size_t size;
  };

  static std::size_t index_of(Cell cell) noexcept { return static_cast<std::size_t>(cell); }

  void drop_if_empty(const Group& group) noexcept {
    if (group.second.empty()) groups_.erase(groups_.find(group.first));
  }

  Cells cells_;
  const ValueType* type_;
  Groups groups_;
  std::vector<Group*> group_of_;
  Groups staged_groups_;  ///< What `copy_from` is to take.
  std::vector<Group*> staged_group_of_;
  Group* next_group_ = nullptr;
  std::set<Entity> spare_;  ///< One node, so that `link` need not allocate.
  std::set<Entity> nobody_;
};

Error invalid_index(const ComponentType& type, const char* cause) {
  return {.code = ErrorCode::invalid_argument, .component = std::string{type.name}, .detail = cause};
}

}  // namespace

Result<void> add_index(World& world, const ComponentType& type) {
  if (world.keeper(type, IndexKeeper::kind) != nullptr) return {};
  if (type.value->kind == Kind::record && type.value->fields.empty())
    return invalid_index(type, "an index needs a component with fields");
  return add_keeper(world, type, std::make_unique<IndexKeeper>(world.cells(), *type.value));
}

Result<IndexRange> indexed(Structure world, const ComponentType& type, const void* value) {
  const Keeper* const keeper = world.keeper(type, IndexKeeper::kind);
  if (keeper == nullptr) return invalid_index(type, "the world has no index of this component; call add_index first");
  return IndexRange{static_cast<const IndexKeeper*>(keeper)->find(value)};
}

}  // namespace tock::detail
