#pragma once

#include <tock/commands/detail/id_source.hpp>
#include <tock/commands/detail/tape.hpp>
#include <tock/core/bundle.hpp>
#include <tock/core/detail/parameters.hpp>
#include <tock/core/detail/shape.hpp>
#include <tock/core/hook.hpp>
#include <tock/core/source_location.hpp>

#include <new>
#include <span>

namespace tock {

/// Records structural changes, to be applied later and in order. The world does not change until then, and a command
/// that cannot take effect is listed in the report. `docs/commands.md` says what each one means.
///
/// A system or a hook takes `Commands&`, and may use it only on its own thread and until it returns.
class Commands {
 public:
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;

  /// Returns the final id at once. It can be stored anywhere, and comes alive when the command is applied. Any
  /// tokens stand among the components.
  template <class... Components>
  Entity spawn(Components... components) {
    using Typed = detail::TypedShape<detail::Verb::spawn, Components...>;
    const Entity entity = ids_->next();
    Typed::write(tape_.append(Typed::shape, {}), entity, components...);
    return entity;
  }

  /// Adds these components or overwrites them.
  template <class... Components>
  void insert(Subject entity, Components... components) {
    using Typed = detail::TypedShape<detail::Verb::insert, Components...>;
    Typed::write(tape_.append(Typed::shape, entity.where), entity.entity, components...);
  }

  /// Takes these components away. Ones that the entity lacks are passed over, and so is a dead entity.
  template <class... Components, IsToken... Tokens>
  void remove(Subject entity, Tokens... /*tokens*/) {
    using Typed = detail::TypedShape<detail::Verb::remove, Components..., Tokens...>;
    ::new (tape_.append(Typed::shape, entity.where)) Entity(entity.entity);
  }

  /// Destroys the entity and everything linked below it. A dead entity is passed over.
  void despawn(Subject entity) { ::new (tape_.append(detail::despawn_shape, entity.where)) Entity(entity.entity); }

  /// Records a library's own command.
  template <Operation Op>
  void run(Subject entity, Op operation) {
    using Typed = detail::OperationShape<Op>;
    Typed::write(tape_.append(Typed::shape, entity.where), entity.entity, operation);
  }

  // The same for components known only at run time.

  Entity spawn(Bundle components, SourceLocation where = SourceLocation::current());
  void insert(Subject entity, Bundle components);
  void remove(Subject entity, std::span<const ComponentType* const> components);

 protected:
  Commands(detail::Arena& arena, detail::IdSource& ids) noexcept : tape_{arena}, ids_{&ids} {}
  Commands(Commands&& other) noexcept = default;
  ~Commands() = default;

  void swap(Commands& other) noexcept {
    tape_.swap(other.tape_);
    std::swap(ids_, other.ids_);
  }

  [[nodiscard]] detail::Tape& tape() noexcept { return tape_; }
  [[nodiscard]] const detail::Tape& tape() const noexcept { return tape_; }

 private:
  detail::Tape tape_;
  detail::IdSource* ids_;
};

namespace detail {

template <>
struct Special<Commands> : ParameterBase {
  static constexpr bool records = true;
  static constexpr bool systems_only = true;
  Special(const Chunk& chunk, const Storage& /*storage*/) noexcept : commands{static_cast<Commands*>(chunk.recorder)} {}
  [[nodiscard]] Commands& get(std::size_t /*row*/) const noexcept { return *commands; }

  Commands* commands;
};

template <>
struct HookParameter<Commands> {
  static Commands& get(const HookCall& call);
};

}  // namespace detail
}  // namespace tock
