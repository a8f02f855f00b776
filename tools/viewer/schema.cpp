#include "schema.hpp"

#include <tock/relations/transform.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace tock::view {

namespace {

using detail::Contents;
using detail::Layout;

/// A list is one field, and so is a long array. A value with more fields than this is shown whole.
constexpr std::size_t most_fields = 256;
constexpr std::size_t longest_array = 16;

bool has_fields(const Layout& layout) noexcept {
  return layout.kind == Kind::record || (layout.kind == Kind::array && layout.count <= longest_array);
}

struct Leaf {
  SavedValue value;
  std::string path;
};

std::vector<Leaf> leaves_of(SavedValue value, bool with_paths = false) {
  std::vector<Leaf> leaves;
  std::vector<Leaf> pending{{value, {}}};
  for (std::size_t steps = 0; !pending.empty(); ++steps) {
    if (leaves.size() == most_fields || steps == 8 * most_fields) return {{value, {}}};
    Leaf next = std::move(pending.back());
    pending.pop_back();
    if (!has_fields(detail::layout_of(next.value))) {
      leaves.push_back(std::move(next));
      continue;
    }
    const std::vector<SavedValue> parts = next.value.elements();
    for (std::size_t index = parts.size(); index-- != 0;) {
      Leaf& part = pending.emplace_back(Leaf{parts[index], {}});
      if (!with_paths) continue;
      part.path =
          detail::layout_of(next.value).kind == Kind::array
              ? fmt::format("{}[{}]", next.path, index)
              : fmt::format("{}{}{}", next.path, next.path.empty() ? "" : ".", detail::layout_of(part.value).name);
    }
  }
  return leaves;
}

}  // namespace

std::size_t Schema::number_of(const Contents::Column& column, std::size_t row) {
  const auto [found, is_new] = numbers_.try_emplace(
      json_string(std::string{column.name}, std::string::npos) + to_string(column.type->layout), numbers_.size());
  if (!is_new) return found->second;

  first_values_.emplace_back(column[row].bytes());
  JsonList paths;
  JsonList texts;
  for (const auto& [value, path] : leaves_of(column[row], true)) {
    paths.add(json_string(path));
    texts.add(json_string(value.json()));
  }
  json_.add(fmt::format(R"({{"name":{},"fields":{},"first":{}}})", json_string(std::string{column.name}), paths.json(),
                        texts.json()));
  return found->second;
}

void Schema::add_changes(std::size_t type, SavedValue value, const std::string* before, JsonList& changes) const {
  const std::vector<Leaf> old =
      leaves_of(detail::saved_value(detail::layout_of(value), before != nullptr ? *before : first_values_[type]));
  const std::vector<Leaf> now = leaves_of(value);
  for (std::size_t field = 0; field < std::min(old.size(), now.size()); ++field) {
    if (now[field].value.bytes() != old[field].value.bytes())
      changes.add(fmt::format("{},{}", field, json_string(now[field].value.json())));
  }
}

std::map<const Contents::Group*, std::string_view> kinds_of_tables(const Contents& state) {
  std::map<std::string_view, std::size_t> tables_with;
  for (const Contents::Group& group : state.groups()) {
    for (const Contents::Column& column : group.columns) ++tables_with[column.name];
  }
  const auto rank = [&](const Contents::Column& column) {
    const bool is_transform = column.name == type_of<Transform>.name || column.name == type_of<GlobalTransform>.name;
    return std::tuple{column.next_sources != nullptr, is_transform, tables_with[column.name],
                      column.values->width != 0};
  };
  std::map<const Contents::Group*, std::string_view> kinds;
  for (const Contents::Group& group : state.groups())
    kinds[&group] = group.columns.empty() ? "(no components)" : std::ranges::min_element(group.columns, {}, rank)->name;
  return kinds;
}

}  // namespace tock::view
