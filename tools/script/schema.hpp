#pragma once

#include <tock/core/world.hpp>

#include "json.hpp"

#include <functional>
#include <map>
#include <string>

namespace tock::script {

/// The components, relations and mirrors that a script may name. Its functions throw a `Mistake`.
class Schema {
 public:
  using Types = std::map<std::string, const ComponentType*, std::less<>>;

  explicit Schema(World& world);

  void declare_component(const Json& line);
  void declare_relation(const Json& line);
  void use(const Json& line);

  /// The `requires` of a component or a relation, once all are declared.
  void declare_requirements(const Json& line);

  /// The component or relation that a JSON string names.
  [[nodiscard]] const ComponentType& component(const Json& name) const {
    return named(as_string(name, "a component's name"));
  }
  [[nodiscard]] const ComponentType& named(const std::string& name) const;
  [[nodiscard]] bool is_relation(const ComponentType& type) const;

  /// Each relation, by the name of its mirror.
  [[nodiscard]] const Types& mirrors() const noexcept { return mirrors_; }

 private:
  void check_free(const std::string& name) const;
  void add(const ComponentType& type);

  World* world_;
  Types components_;
  Types mirrors_;
  bool uses_transforms_ = false;
};

}  // namespace tock::script
