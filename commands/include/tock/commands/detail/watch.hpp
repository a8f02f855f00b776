#pragma once

#include <tock/core/detail/row_set.hpp>
#include <tock/core/query.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

// Change detection for what has no stamps: a query's matches, a mirror, a resource. The system keeps what it last saw
// in a local, so that this goes through snapshots and files, and compares it with the world before each run.
namespace tock::detail {

struct Watch {
  const ComponentType* type;                                        ///< A mirror or a resource. Null for a query.
  void (*list)(const World& world, std::vector<Entity>& entities);  ///< Null for a resource.
};

struct WatchNews {
  RowSet added;
  RowSet changed;  ///< With those that were added.
  std::span<const Entity> removed;
  bool resource_differs = false;
};

struct Seen {
  std::vector<Entity> entities;       ///< In iteration order.
  std::vector<std::uint64_t> hashes;  ///< Of each one's mirror, or of the resource.
};

inline constexpr std::string_view seen_prefix = "tock::Seen#";

/// `Subject` has the `watch`, and a `key` that tells it from a system's others in every build.
template <class Subject>
struct SeenOf : Seen {
  static constexpr Watch tock_watch = Subject::watch;

  static constexpr auto letters = [] {
    std::array<char, seen_prefix.size() + 16> name{};
    std::size_t next = 0;
    for (const char letter : seen_prefix) name[next++] = letter;
    for (std::uint64_t rest = Subject::key; next < name.size(); rest /= 16)
      name[next++] = "0123456789abcdef"[rest % 16];
    return name;
  }();
  TOCK_DETAIL_ALLOW_OFFSETOF
  template <class TockValue>
  static constexpr std::array<Field, 2> fields{TOCK_DETAIL_FIELD(entities), TOCK_DETAIL_FIELD(hashes)};
  TOCK_DETAIL_RESTORE_WARNINGS

  static constexpr ValueType tock_layout() {
    return {.kind = Kind::record,
            .size = sizeof(Seen),
            .fields = fields<Seen>,
            .name = {letters.data(), letters.size()},
            .lists_all = true};
  }
};

/// Not inline, since `insert` takes long to compile.
void append_entities(std::span<const Entity> more, std::vector<Entity>& entities);

template <class... Filters>
void list_matches(const World& world, std::vector<Entity>& entities) {
  auto add = [&entities](std::span<const Entity> matches) { append_entities(matches, entities); };
  run_loop(world, erase_loop<TypeList<Filters...>>(add), nullptr).value();
}

template <class Term>
using FilterFor = std::conditional_t<IsSystemParam<Term>, Term, With<std::remove_const_t<Term>>>;

template <class... Has, class... Lacks>
constexpr std::uint64_t key_of(TypeList<Has...> /*has*/, TypeList<Lacks...> /*lacks*/) {
  std::uint64_t key = sizeof...(Has);
  ((key = fingerprint_with(key, type_of<Has>.name)), ...);
  ((key = fingerprint_with(key, type_of<Lacks>.name)), ...);
  return key;
}

template <class T>
struct SubjectOf {
  static constexpr Watch watch{&type_of<T>, &list_matches<With<T>, IncludeHidden>};
  static constexpr std::uint64_t key = fingerprint_with(1, type_of<T>.name);
};

template <class T>
struct SubjectOf<Resource<T>> {
  static_assert(Named<T> && !type_of<T>.opaque && !type_of<T>.local,
                "tock: Changed of a resource compares its fields, so it needs TOCK_COMPONENT");
  static constexpr Watch watch{&type_of<T>, nullptr};
  static constexpr std::uint64_t key = fingerprint_with(2, type_of<T>.name);
};

template <class... Terms>
struct SubjectOf<Query<Terms...>> {
  static_assert(!(std::is_pointer_v<Terms> || ...) && ((Parameter<FilterFor<Terms>>::Uses::size == 0) && ...),
                "tock: a query inside Added or Removed has only components, With, Without, AnyOf and IncludeHidden");
  static constexpr Watch watch{nullptr, &list_matches<FilterFor<Terms>...>};
  static constexpr std::uint64_t key = [] {
    std::uint64_t mixed = 3;
    for (const Term& term : std::array<Term, sizeof...(Terms)>{Parameter<FilterFor<Terms>>::term...}) {
      mixed = fingerprint_with(mixed, static_cast<std::uint64_t>(term.presence));
      for (const ComponentType* type : term.alternatives) mixed = fingerprint_with(mixed, type->name);
    }
    ((mixed = fingerprint_with(
          mixed, key_of(typename Parameter<FilterFor<Terms>>::Has{}, typename Parameter<FilterFor<Terms>>::Lacks{}))),
     ...);
    return mixed;
  }();
};

/// Queries that match alike, such as of `T` and of `const T`, share what they have seen.
template <class T>
struct Normalized {
  using Type = T;
};
template <class... Terms>
struct Normalized<Query<Terms...>> {
  using Type = Query<std::conditional_t<std::is_pointer_v<Terms>, Terms, FilterFor<Terms>>...>;
};

template <class T>
using SeenLocal = SeenOf<SubjectOf<typename Normalized<T>::Type>>;

template <class T>
using WatchUse = Use<SeenLocal<T>, Reach::local>;

template <class T>
const WatchNews& news_of(const Site& site) noexcept {
  return site.context.state<WatchNews>(value_descriptor<SeenLocal<T>>, Reach::local);
}

/// `Added` or `Changed` of a query or a mirror.
template <class Filter, class T, RowSet WatchNews::* Which>
struct WatchFilter : ParameterBase {
  using Watched = T;
  static constexpr bool per_entity = true;
  static constexpr bool systems_only = true;
  static constexpr bool filters_rows = true;
  using Uses = TypeList<WatchUse<T>>;

  explicit WatchFilter(const Site& site) noexcept : rows{(news_of<T>(site).*Which).of(site.chunk.table)} {}
  [[nodiscard]] bool holds(std::size_t row) const noexcept { return rows.has(row); }
  [[nodiscard]] bool matches(std::size_t row) const noexcept { return holds(row); }
  [[nodiscard]] std::size_t skip(std::size_t row, std::size_t end) const noexcept { return rows.next(row, end); }
  static Filter get(std::size_t /*row*/) noexcept { return {}; }

  RowBits rows;
};

template <class T>
inline constexpr bool is_watched_by_comparing = Kept<T>;
template <class... Terms>
inline constexpr bool is_watched_by_comparing<Query<Terms...>> = true;

template <class T>
  requires is_watched_by_comparing<T>
struct SystemParam<Added<T>> : WatchFilter<Added<T>, T, &WatchNews::added> {
  using SystemParam::WatchFilter::WatchFilter;
};

template <Kept T>
struct SystemParam<Changed<T>> : WatchFilter<Changed<T>, T, &WatchNews::changed> {
  using SystemParam::WatchFilter::WatchFilter;
};

}  // namespace tock::detail
