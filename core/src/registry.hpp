#pragma once

#include <tock/core/detail/world_view.hpp>
#include <tock/core/hook.hpp>
#include <tock/core/keeper.hpp>
#include <tock/core/result.hpp>

#include "column.hpp"
#include "runtime_type.hpp"

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tock::detail {

class Table;

/// Everything that one world knows about one component type.
struct Component : Storage {
  explicit Component(const ComponentType& descriptor) noexcept : type{descriptor} {}

  void clear_resource() noexcept;
  /// The caller puts a value there.
  [[nodiscard]] void* make_resource_room();

  [[nodiscard]] const std::vector<std::unique_ptr<HookBody>>& hooks_on(Hook event) const noexcept {
    return hooks[static_cast<std::size_t>(event)];
  }
  [[nodiscard]] bool watched(Hook event) const noexcept { return !hooks_on(event).empty(); }

  const ComponentType& type;
  std::vector<Table*> tables;  ///< Those that have it, in iteration order.
  std::vector<Component*> required;
  bool is_required = false;
  std::optional<Column> resource_room;
  std::vector<std::unique_ptr<Keeper>> keepers;
  std::array<std::vector<std::unique_ptr<HookBody>>, static_cast<std::size_t>(Hook::despawn) + 1> hooks;
};

/// Bytewise by name. Types without a stable name can share a spelling, and then keep the linker's order.
struct NameOrder {
  bool operator()(const Component* left, const Component* right) const noexcept {
    if (left == right) return false;
    const int order = left->type.name.compare(right->type.name);
    return order != 0 ? order < 0 : std::less<>{}(&left->type, &right->type);
  }
};

struct KeptComponent {
  Component* component;
  Keeper* keeper;
};

/// The component types of one world. It learns of a C++ type when that is first written, watched or scheduled.
class Registry {
 public:
  explicit Registry(WorldView& view) : view_{&view} {}

  /// Null if the world has not met the type.
  [[nodiscard]] Component* find(const ComponentType& type) const noexcept;

  /// Why an unknown type could never be registered here, if there is a reason.
  [[nodiscard]] Result<void> check_usable(const ComponentType& type) const;

  [[nodiscard]] Result<Component&> obtain(const ComponentType& type);
  [[nodiscard]] Result<const ComponentType&> define(const ComponentSpec& spec, std::unique_ptr<Keeper> keeper);
  [[nodiscard]] Result<void> check_kept_name(const ComponentType& type, const Keeper* keeper) const;
  /// Its name must have been checked.
  void add_keeper(Component& component, std::unique_ptr<Keeper> keeper);

  /// In the order they were met, which must not reach a result.
  [[nodiscard]] std::span<const std::unique_ptr<Component>> components() const noexcept { return components_; }

  /// In name order.
  [[nodiscard]] std::span<const KeptComponent> keepers() const noexcept { return keepers_; }

  /// Shared with command buffers, whose payloads need their types even if the world goes first.
  [[nodiscard]] const std::shared_ptr<RuntimeTypes>& runtime_types() const noexcept { return runtime_types_; }

 private:
  [[nodiscard]] Result<void> check_name(std::string_view name, const ComponentType& type) const;
  Component& add(const ComponentType& type, std::unique_ptr<Keeper> keeper);

  WorldView* view_;
  std::shared_ptr<RuntimeTypes> runtime_types_ = std::make_shared<RuntimeTypes>();
  std::vector<std::unique_ptr<Component>> components_;
  std::map<std::string_view, const ComponentType*> stable_names_;  ///< A mirror's is under its relation.
  std::vector<KeptComponent> keepers_;
};

}  // namespace tock::detail
