#include "value_checks.hpp"

#include "core_state.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

// These functions recurse as deep as a value is nested.
// NOLINTBEGIN(misc-no-recursion)
namespace tock::detail {
namespace {

/// Calls `visit(type, values, system)` for each list of the game's values that is not empty. Only a local has a system.
/// It may leave out a type unless `is_wanted(component)`.
template <class IsWanted, class Visit>
void for_each_stored(const Engine& engine, const IsWanted& is_wanted, const Visit& visit) {
  const auto offer = [&](const ComponentType& type, const void* values, std::size_t count,
                         std::string_view system = {}) {
    if (count != 0 && !type.local && type.value != nullptr) visit(type, Elements{values, count}, system);
  };
  for (const auto& component : engine.registry.components()) {
    const ComponentType& type = component->type;
    if (type.value == nullptr || !is_wanted(*component)) continue;
    for (const Table* table : component->tables) offer(type, component->column(table->id()), table->size());
    if (component->sparse) offer(type, component->sparse_values, component->sparse->cells().size());
    if (component->resource != nullptr) offer(type, component->resource, 1);
    if (!component->events) continue;
    const EventSpan events = component->events->from(oldest_for_game(engine, *component->events));
    offer(type, events.values, events.targets.size());
  }
  for (const auto& [name, system] : engine.systems) {
    if (system.local) continue;
    for (const ValueList& local : system.locals) offer(local.type(), local.at(0), 1, name);
  }
}

/// Finds the parts of values that are of a wanted type and fail a test.
class PartFinder {
 public:
  using IsWanted = bool (*)(const ValueType& type);
  using Fails = bool (*)(const ValueType& type, const void* value);

  PartFinder(IsWanted is_wanted, Fails fails, std::set<std::string>& paths) noexcept
      : is_wanted_{is_wanted}, fails_{fails}, paths_{&paths} {}

  void search(const ComponentType& type, Elements values, std::string_view system) const {
    if (!may_contain(*type.value)) return;
    std::string path = system.empty() ? "" : std::string{system} + "'s local ";
    path += type.name;
    search_each(*type.value, values, type.size(), path);
  }

  [[nodiscard]] bool may_contain(const ValueType& type) const {
    return std::ranges::any_of(types_within(type), [this](const ValueType* each) { return is_wanted_(*each); });
  }

 private:
  void search_each(const ValueType& type, Elements values, std::size_t stride, std::string& path) const {
    for (std::size_t i = 0; i < values.count; ++i)
      search_one(type, static_cast<const std::byte*>(values.data) + i * stride, path);
  }

  void search_one(const ValueType& type, const void* value, std::string& path) const {
    if (is_wanted_(type) && fails_(type, value)) paths_->insert(path);
    const std::size_t length = path.size();
    if (type.kind == Kind::coded) {
      type.read_stored(value, FunctionRef<void*>{[&](const void* stored) { search_one(*type.element, stored, path); }});
    } else if (type.element != nullptr) {
      search_each(*type.element, elements_in(type, value), type.element->size, path += "[]");
    } else if (const HeldValue held = type.kind == Kind::variant ? type.held_by(value) : HeldValue{};
               held.value != nullptr) {
      const Field& alternative = type.alternatives[held.index];
      search_one(*alternative.type, held.value, path.append(".").append(alternative.name));
    }
    for (const Field& field : type.fields) {
      path.resize(length);
      search_one(*field.type, static_cast<const std::byte*>(value) + field.offset, path.append(".").append(field.name));
    }
    path.resize(length);
  }

  IsWanted is_wanted_;
  Fails fails_;
  std::set<std::string>* paths_;
};

bool has_unlisted_bytes(const ValueType& record) {
  std::vector<bool> listed(record.size);
  for (const Field& field : record.fields)
    std::fill_n(listed.begin() + static_cast<std::ptrdiff_t>(field.offset), field.type->size, true);

  if (record.clear_padding != nullptr) {
    std::vector<std::byte> room(record.size + record.alignment, std::byte{1});
    void* start = room.data();
    std::size_t space = room.size();
    auto* const bytes = static_cast<std::byte*>(std::align(record.alignment, record.size, start, space));
    record.clear_padding(bytes);
    for (std::size_t i = 0; i < record.size; ++i) {
      if (!listed[i] && bytes[i] != std::byte{0}) return true;
    }
    return false;
  }
  // Without the compiler's help, only a gap that is as wide as the alignment is sure to be no padding.
  std::size_t gap = 0;
  for (const bool is_listed : listed) {
    gap = is_listed ? 0 : gap + 1;
    if (gap == record.alignment) return true;
  }
  return false;
}

void find_unlisted_bytes(const ValueType& outermost, std::set<std::string>& names) {
  for (const ValueType* type : types_within(outermost)) {
    // A record without fields is a tag, or opaque.
    if (type->alignment != 0 && !type->fields.empty() && has_unlisted_bytes(*type)) names.emplace(type->name);
  }
}

/// Whether a list or a variant holds something that a load could not make.
bool holds_undefaulted(const ValueType& type, const void* value) {
  if (type.kind == Kind::list) return type.elements_of(value).count != 0;
  const HeldValue held = type.held_by(value);
  return held.value != nullptr && !type.can_choose(held.index);
}

}  // namespace

Result<void> check_defaults(const Engine& engine) {
  std::set<std::string> paths;
  const PartFinder lists{[](const ValueType& type) { return !type.has_default; }, &holds_undefaulted, paths};
  const StructureLock lock{*engine.owner};
  std::optional<Error> error;
  const auto lacks_default = [](const ComponentType& type) {
    return type.lifetime.construct == nullptr && type.lifetime.relocate != nullptr;
  };
  const auto may_fail = [&](const Component& component) {
    return lacks_default(component.type) || !component.fields()->has_all_defaults();
  };
  for_each_stored(engine, may_fail, [&](const ComponentType& type, Elements values, std::string_view system) {
    if (error) return;
    lists.search(type, values, system);
    if (!lacks_default(type) && paths.empty()) return;
    const std::string subject = lacks_default(type) ? "a type that owns memory" : "an element of " + *paths.begin();
    error = Error{.code = ErrorCode::undescribed_component,
                  .component = std::string{type.name},
                  .detail = "the file could not be loaded, since " + subject + " needs a default constructor"};
  });
  return error ? Result<void>{std::move(*error)} : Result<void>{};
}

void find_nans(const Engine& engine, std::set<std::string>& paths) {
  const auto is_float = [](const ValueType& type) { return type.kind == Kind::f32 || type.kind == Kind::f64; };
  const auto is_nan = [](const ValueType& type, const void* number) {
    if (type.kind == Kind::f32) return std::isnan(*static_cast<const float*>(number));
    return std::isnan(*static_cast<const double*>(number));
  };
  // Codecs are the game's code.
  const StructureLock lock{*engine.owner};
  const PartFinder finder{is_float, is_nan, paths};
  const auto has_floats = [&](const Component& component) { return finder.may_contain(*component.type.value); };
  for_each_stored(engine, has_floats, [&](const ComponentType& type, Elements values, std::string_view system) {
    finder.search(type, values, system);
  });
}

void find_unlisted_bytes(const Engine& engine, std::set<std::string>& names) {
  const auto check = [&](const ComponentType& type) {
    if (type.value != nullptr && !type.local) find_unlisted_bytes(*type.value, names);
  };
  for (const auto& component : engine.registry.components()) check(component->type);
  for (const auto& [name, system] : engine.systems) {
    if (system.local) continue;
    for (const ValueList& local : system.locals) check(local.type());
  }
}

}  // namespace tock::detail
// NOLINTEND(misc-no-recursion)
