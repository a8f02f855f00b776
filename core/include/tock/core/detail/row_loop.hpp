#pragma once

#include <tock/core/detail/meta.hpp>
#include <tock/core/detail/parameters.hpp>
#include <tock/core/result.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <utility>

namespace tock::detail {

inline constexpr std::size_t max_terms = 64;

template <class... Uses>
constexpr bool any_writes(TypeList<Uses...> /*uses*/) {
  return (Uses::writes || ...);
}

template <class U, class... Uses>
constexpr bool is_repeated() {
  return U::reach == Reach::own_row &&
         (0 + ... +
          int{Uses::reach == Reach::own_row && std::is_same_v<typename U::Component, typename Uses::Component>}) > 1;
}

template <class... Uses>
constexpr bool any_repeated(TypeList<Uses...> /*uses*/) {
  return (is_repeated<Uses, Uses...>() || ...);
}

/// Calls a function with these parameters for each matching row of a chunk. `Filters` only narrow the match.
template <class Parameters, class Filters = TypeList<>>
struct RowLoop;

template <class... P, class... F>
struct RowLoop<TypeList<P...>, TypeList<F...>> {
  using Uses = Concat<typename Parameter<P>::Uses...>;
  static_assert(!any_repeated(Uses{}), "tock: two parameters take the same component");
  static_assert(sizeof...(P) + sizeof...(F) <= max_terms, "tock: at most 64 parameters and filters");

  static constexpr bool records = (Parameter<P>::records || ...);
  static constexpr bool systems_only = (Parameter<P>::systems_only || ...);
  static constexpr bool per_entity = (Parameter<P>::per_entity || ...);
  static constexpr std::array<Term, sizeof...(P) + sizeof...(F)> terms{Parameter<P>::term..., Parameter<F>::term...};

  template <class Function>
  static void run(Function& function, const Chunk& chunk) {
    open(function, chunk, std::index_sequence_for<P...>{}, std::index_sequence_for<F...>{});
  }

 private:
  template <class Function, std::size_t... I, std::size_t... J>
  static void open(Function& function, const Chunk& chunk, std::index_sequence<I...> /*parameters*/,
                   std::index_sequence<J...> /*filters*/) {
    loop(function, chunk.begin, chunk.end, Parameter<P>{chunk, *chunk.storages[I]}...,
         Parameter<F>{chunk, *chunk.storages[sizeof...(P) + J]}...);
  }

  template <class Function>
  static void loop(Function& function, std::size_t begin, std::size_t end, Parameter<P>... parameters,
                   Parameter<F>... filters) {
    for (std::size_t row = begin; row < end; ++row) {
      if ((parameters.matches(row) && ...) && (filters.matches(row) && ...)) function(parameters.get(row)...);
    }
  }
};

using ChunkVisitor = void (*)(void* function, const Chunk& chunk);

/// Visits every matching table in order, with the world locked.
Result<void> visit_chunks(const World& world, std::span<const Term> terms, ChunkVisitor visit, void* function);

template <class Filters, class Function>
Result<void> each_row(const World& world, Function& function) {
  using Loop = RowLoop<ParametersOf<Function>, Filters>;
  static_assert(!Loop::systems_only, "tock: only a system can take this parameter. In an each, capture what you need");
  const ChunkVisitor visit = [](void* erased, const Chunk& chunk) {
    Loop::run(*static_cast<Function*>(erased), chunk);
  };
  return visit_chunks(world, Loop::terms, visit, &function);
}

}  // namespace tock::detail
