#include "overview.hpp"

#include <tock/relations/transform.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace tock::view {

namespace {

using Point = std::array<double, 3>;

/// From `GlobalTransform`, or else `Transform`. Those that are not finite are left out.
std::vector<Point> places_in(const SavedState& state) {
  const SavedLayout coordinate{.kind = Kind::f32, .name = {}, .parts = {}, .size = sizeof(float)};
  std::vector<Point> places;
  for (const SavedGroup& table : state.groups()) {
    const auto column_of = [&table](const ComponentType& type) -> const SavedColumn* {
      const auto column = std::ranges::find(table.columns, type.name, &SavedColumn::name);
      return column != table.columns.end() && column->type->layout.size == type.size() ? &*column : nullptr;
    };
    const SavedColumn* const globals = column_of(type_of<GlobalTransform>);
    const SavedColumn* const column = globals != nullptr ? globals : column_of(type_of<Transform>);
    for (std::size_t row = 0; column != nullptr && row < table.size(); ++row) {
      const std::string_view bytes = (*column)[row].bytes().substr(globals != nullptr ? 12 * sizeof(float) : 0);
      Point place{};
      for (std::size_t axis = 0; axis < place.size(); ++axis)
        place[axis] = SavedValue{coordinate, bytes.substr(axis * sizeof(float))}.number();
      if (std::isfinite(place[0] + place[1] + place[2])) places.push_back(place);
    }
  }
  return places;
}

struct Extent {
  Extent(const std::vector<Point>& places, std::size_t axis) {
    const auto [least, most] = std::ranges::minmax(places, {}, [axis](const Point& place) { return place[axis]; });
    from = least[axis];
    size = most[axis] - from;
  }

  [[nodiscard]] std::size_t cell_of(double coordinate, std::size_t cells) const noexcept {
    return size > 0
               ? std::min(cells - 1, static_cast<std::size_t>((coordinate - from) / size * static_cast<double>(cells)))
               : 0;
  }

  double from;
  double size;
};

}  // namespace

std::optional<Axis> wider_axis(const SavedState& state) {
  const std::vector<Point> places = places_in(state);
  if (places.empty()) return std::nullopt;
  const double along_y = Extent{places, 1}.size;
  const double along_z = Extent{places, 2}.size;
  if (along_y == along_z) return std::nullopt;
  return along_z > along_y ? Axis::z : Axis::y;
}

std::string overview_json(const SavedState& state, Axis up, bool shades) {
  constexpr std::size_t side = 128;
  const std::vector<Point> places = places_in(state);
  if (places.empty()) return "null";
  const auto axis = static_cast<std::size_t>(up);
  const Extent across{places, 0};
  const Extent upwards{places, axis};

  std::vector<std::uint32_t> counts(shades ? side * side : 0);
  for (const Point& place : shades ? std::span{places} : std::span<const Point>{})
    ++counts[upwards.cell_of(place[axis], side) * side + across.cell_of(place[0], side)];
  // Each cell is one letter: 'a' and the number of bits in its count.
  std::string cells(counts.size(), 'a');
  std::ranges::transform(counts, cells.begin(), [](std::uint32_t count) {
    return static_cast<char>('a' + std::min(25, static_cast<int>(std::bit_width(count))));
  });
  return fmt::format(R"({{"x":{},"y":{},"width":{},"height":{},"cells":"{}"}})", across.from, upwards.from, across.size,
                     upwards.size, cells);
}

}  // namespace tock::view
