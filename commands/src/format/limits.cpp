#include "limits.hpp"

#include "core_apply.hpp"

#include <algorithm>
#include <unordered_map>

namespace tock::detail {
namespace {

Error past_limit(std::string_view type, std::string cause) {
  return {.code = ErrorCode::limit_exceeded, .component = std::string{type}, .detail = std::move(cause)};
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the layout.
bool can_pass_limits(const SavedLayout& layout) noexcept {
  if (layout.repeats != nullptr || layout.kind == Kind::variant) return true;
  if (layout.kind == Kind::list && layout.parts[0].size == 0) return true;
  return std::ranges::any_of(layout.parts, &can_pass_limits);
}

Result<void> check_values(std::string_view type, const SavedLayout& layout, const Rows& rows) {
  if (!can_pass_limits(layout)) return {};
  for (std::size_t row = 0; row < rows.count; ++row) {
    ByteReader reader{rows[row]};
    take_value(layout, reader);
    if (reader.finished()) continue;
    return past_limit(type, "a file holds no variant without a value, no value that nests more than " +
                                std::to_string(max_nesting) + " levels deep, and at most " +
                                std::to_string(most_empty_elements) + " elements without fields in one list");
  }
  return {};
}

Result<void> check_part(const Contents& contents, const PartKey& key, const Rows& rows) {
  if (key.owner.size() > most_owners_in_key)
    return past_limit({}, "a file holds at most " + std::to_string(most_owners_in_key) + " components of one entity");
  if (key.kind == PartKind::local) {
    const std::optional<SavedType> type = parse_type(contents.only_row({PartKind::local_type, key.owner, key.type}));
    if (!type)
      return past_limit(key.type, "a local of the system " + key.owner[0] + " is too large or too deeply nested");
    return check_values(key.type, type->layout, rows);
  }
  if (key.kind != PartKind::values && key.kind != PartKind::resource && key.kind != PartKind::event_values) return {};
  return check_values(key.type, contents.types().find(key.type)->second.layout, rows);
}

}  // namespace

std::size_t size_of(const PartKey& key, const Rows& rows) noexcept {
  constexpr std::size_t part_overhead = 256;
  constexpr std::size_t name_overhead = 32;
  // The columns of a group share its names.
  const bool is_column = key.kind > PartKind::ids && key.kind <= PartKind::stamps;
  const std::size_t owners = is_column ? 0 : key.owner.encoded().size() + name_overhead * key.owner.size();
  return part_overhead + owners + key.type.size() + rows.bytes.size() + sizeof(std::uint64_t) * rows.ends.size();
}

std::size_t size_of(const Image& image) noexcept {
  std::size_t size = 0;
  for (const auto& [key, rows] : image) size += size_of(key, rows);
  return size;
}

Result<void> check_spread(const Contents& contents) {
  constexpr std::size_t most_reach = std::size_t{1} << 24U;
  const std::size_t most_pages = (std::size_t{1} << 18U) + contents.entity_count() / 16;
  std::unordered_map<Place, std::vector<bool>> touched;  // By stream, then by page.
  std::size_t reach = 0;
  std::size_t pages = 0;
  Place last_page = ~Place{0};
  Place last_stream = ~Place{0};
  std::vector<bool>* in_stream = nullptr;
  for (const SavedGroup& group : contents.groups()) {
    for (std::size_t row = 0; !group.sparse && row < group.size(); ++row) {
      const Place place = place_of(group.entity(row));
      const Place stream = place >> slot_bits;
      if (std::exchange(last_page, place / Directory::page_size) == place / Directory::page_size) continue;
      // The directory keeps these close together, however far apart they are.
      if (outside_streams.contains(stream)) continue;
      if (std::exchange(last_stream, stream) != stream) in_stream = &touched[stream];
      const auto page = static_cast<std::size_t>(place % slots_per_stream / Directory::page_size);
      if (page >= in_stream->size()) {
        reach += page + 1 - in_stream->size();
        in_stream->resize(page + 1);
      }
      if (!(*in_stream)[page]) ++pages;
      (*in_stream)[page] = true;
      if (reach > most_reach || pages > most_pages) return past_limit({}, "the ids are too sparse to store in a file");
    }
  }
  return {};
}

Result<void> check_readable(const Contents& contents) {
  for (const auto& [key, rows] : contents.image()) {
    if (Result<void> readable = check_part(contents, key, rows); !readable) return readable;
  }
  return check_spread(contents);
}

}  // namespace tock::detail
