#pragma once

#include <tock/commands/schedule.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

// Queries and systems whose terms are known only at run time, for scripts and tools.
namespace tock {

namespace detail {
struct DynamicPlan;
}

/// How a term uses its type. Each value is equivalent to the typed term shown beside it.
enum class TermUsage : std::uint8_t {
  read,            ///< `const T`
  write,           ///< `T`
  read_optional,   ///< `const T*`
  write_optional,  ///< `T*`
  with,            ///< `With<T>`
  without,         ///< `Without<T>`
  added,           ///< `Added<T>`
  changed,         ///< `Changed<T>`
  include_hidden,  ///< `IncludeHidden`, which has no type
  read_resource,   ///< `Resource<const T>`
  write_resource,  ///< `Resource<T>`
  read_events,     ///< `EventReader<T>`
  send_events,     ///< `EventWriter<T>`
};

/// One term of a `DynamicQuery`.
struct DynamicTerm {
  const ComponentType* type = nullptr;
  TermUsage usage = TermUsage::read;
};

/// One match of a `DynamicQuery`. Terms are identified by their index. A term with the wrong `TermUsage` returns null
/// or zero. A row is valid only on its own thread, during the call that received it.
class DynamicRow {
 public:
  /// Returns the matched entity, or the null entity in a whole system.
  [[nodiscard]] Entity entity() const noexcept {
    return chunk_->entities != nullptr ? chunk_->entities[row_] : Entity{};
  }

  /// Returns a component or a resource, or null if it is optional and absent.
  [[nodiscard]] const void* find(std::size_t term) const noexcept;
  /// Like `find`, but for writing. Only `edit` counts as a change.
  [[nodiscard]] void* edit(std::size_t term) const noexcept;

  /// The number of events that the system has not seen yet.
  [[nodiscard]] std::size_t event_count(std::size_t term) const noexcept;
  [[nodiscard]] const void* event(std::size_t term, std::size_t index) const noexcept;
  /// Sends a default event and returns its address. Fill it in before you send the next event.
  [[nodiscard]] void* send(std::size_t term, Entity target = {}) const;

  /// In a whole system: calls `visit(const DynamicRow&)` for each match. Fails with `invalid_argument` anywhere else.
  template <class Visit>
  Result<void> each(const Visit& visit) const {
    return visit_matches(FunctionRef<const DynamicRow&>{visit});
  }

 private:
  friend struct detail::Internals;
  friend struct detail::SystemParam<DynamicRow>;
  friend struct detail::DynamicPlan;

  DynamicRow(const detail::DynamicPlan& plan, const detail::Chunk& chunk, const detail::Context& context,
             std::size_t row) noexcept
      : plan_{&plan}, chunk_{&chunk}, context_{&context}, row_{row} {}

  [[nodiscard]] bool matches() const noexcept;
  [[nodiscard]] Result<void> visit_matches(FunctionRef<const DynamicRow&> visit) const;

  const detail::DynamicPlan* plan_;
  const detail::Chunk* chunk_;
  const detail::Context* context_;
  std::size_t row_;
};

/// A list of terms that is built at run time. It matches the same entities as the typed terms, in the same order, and
/// gives a system the same conflicts and lanes. It is immutable, so threads may share it. Its types must outlive it.
class DynamicQuery {
 public:
  /// Fails with `forbidden` if a term writes a type without its `mutate_token`. Fails with `invalid_argument` if a type
  /// is null or is taken twice, or if there are more than 32 terms.
  [[nodiscard]] static Result<DynamicQuery> make(std::span<const DynamicTerm> terms,
                                                 const Permits& permits = Permits{});

  /// Like `make`, but from terms as they are written in C++, such as `"Position, const Velocity, Without<Frozen>"`.
  /// The world must already know their types.
  [[nodiscard]] static Result<DynamicQuery> parse(const World& world, std::string_view text,
                                                  const Permits& permits = Permits{});

  [[nodiscard]] std::span<const DynamicTerm> terms() const noexcept;

  /// Calls `visit(const DynamicRow&)` for each match, as `World::each` does. Fails with `invalid_argument` if the query
  /// has a term that only a system can have: a change filter, or events.
  template <class Visit>
  Result<void> each(World& world, const Visit& visit) const {
    return visit_matches(world, FunctionRef<const DynamicRow&>{visit});
  }

 private:
  friend struct detail::Internals;

  explicit DynamicQuery(std::shared_ptr<const detail::DynamicPlan> plan) noexcept : plan_{std::move(plan)} {}
  [[nodiscard]] const detail::DynamicPlan& internals() const noexcept { return *plan_; }
  [[nodiscard]] Result<void> visit_matches(World& world, FunctionRef<const DynamicRow&> visit) const;

  std::shared_ptr<const detail::DynamicPlan> plan_;
};

namespace detail {

template <>
struct SystemParam<DynamicRow> : ParameterBase {
  static constexpr bool per_row = true;
  static constexpr bool filters_rows = true;
  static constexpr bool systems_only = true;
  static constexpr bool is_dynamic = true;

  explicit SystemParam(const Site& site) noexcept : chunk{&site.chunk}, context{&site.context} {}
  [[nodiscard]] bool matches(std::size_t row) const noexcept { return get(row).matches(); }
  [[nodiscard]] DynamicRow get(std::size_t row) const noexcept {
    return {*static_cast<const DynamicPlan*>(context->dynamic_query), *chunk, *context, row};
  }

  const Chunk* chunk;
  const Context* context;
};

/// Adds the query's terms and accesses to those of a typed system.
[[nodiscard]] std::unique_ptr<SystemBody> with_dynamic_terms(std::unique_ptr<SystemBody> typed,
                                                             const DynamicQuery& query);

}  // namespace detail

/// @cond
template <class Function>
ScheduleEntry Schedule::each(std::string_view name, const DynamicQuery& query, Function system) {
  static_assert(detail::RowLoop<detail::ParametersOf<Function>>::is_dynamic,
                "tock: this system must take a DynamicRow");
  detail::check_lane_safety<Function, void>();
  return add_body(name, detail::with_dynamic_terms(detail::make_body(std::move(system), true), query), false);
}

template <class Function>
ScheduleEntry Schedule::add(std::string_view name, const DynamicQuery& query, Function system) {
  detail::check_whole_system<Function>();
  return add_body(name, detail::with_dynamic_terms(detail::make_body(std::move(system), false), query), false);
}
/// @endcond

}  // namespace tock
