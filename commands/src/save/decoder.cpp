#include "decoder.hpp"

#include "core_state.hpp"
#include "format/contents.hpp"
#include "renames.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

// Planning and reading recurse as deep as the game's type is nested.
// NOLINTBEGIN(misc-no-recursion)
namespace tock::detail {

namespace {

bool is_number(Kind kind) noexcept { return kind <= Kind::f64; }
/// Kinds that differ only in width or sign have the same.
Kind family_of(Kind kind) noexcept {
  if (kind >= Kind::i8 && kind <= Kind::u64) return Kind::i64;
  return kind == Kind::f32 ? Kind::f64 : kind;
}

const ValueType& stored_form(const ValueType& type) noexcept {
  return type.kind == Kind::coded ? stored_form(*type.element) : type;
}

bool could_be(const SavedLayout& from, const ValueType& to) noexcept {
  const ValueType& stored = stored_form(to);
  if (from.kind == Kind::array) return stored.kind == Kind::array && stored.count == from.count;
  return from.kind == stored.kind || (is_number(from.kind) && is_number(stored.kind));
}

class StepPlanner {
 public:
  StepPlanner(const ComponentType& type, const MigrationRules& rules, LeftOut& left_out) noexcept
      : type_{&type}, rules_{&rules}, left_out_{&left_out} {}

  /// Works out the conversion and the parts of a step whose ends are set.
  Result<void> plan(Decoder::Step& step) const {
    for (const MigrationRules::Conversion& conversion : rules_->conversions) {
      if (!converts(*conversion.type, *step.to)) continue;
      if (step.convert != nullptr) return mismatch(conversion.type->name, "the type has two conversions");
      step.convert = &conversion.function;
    }
    StepPlanner inside = *this;
    inside.lenient_ = lenient_ || step.convert != nullptr;
    return inside.plan_parts(step);
  }

 private:
  /// It compares spellings, since each shared library has its own descriptors.
  [[nodiscard]] bool converts(const ComponentType& converted, const ValueType& value) const noexcept {
    if (&value == type_->value) return converted.name == type_->name;
    return converted.identity.spelling == value.spelling && converted.value->size == value.size;
  }

  Result<void> plan_parts(Decoder::Step& step) const {
    if (!could_be(*step.from, *step.to)) {
      const ValueType& now = stored_form(*std::exchange(step.to, nullptr));
      if (lenient_) return {};
      const std::string length = now.kind == Kind::array ? " of " + std::to_string(now.count) : "";
      return mismatch(type_->name, step.path + " was saved as " + to_string(*step.from) + " and is now " +
                                       std::string{name_of(now.kind)} + length + ". Convert it");
    }
    if (step.to->kind == Kind::record) return plan_fields(step);
    if (step.to->element == nullptr) return {};
    const bool is_coded = step.to->kind == Kind::coded;
    return plan(step.parts.emplace_back(Decoder::Step{is_coded ? step.from : step.from->parts.data(), step.to->element,
                                                      0, is_coded ? step.path : step.path + "[]"}));
  }

  Result<void> plan_fields(Decoder::Step& record) const {
    const std::span<const Field> fields = record.to->fields;
    const auto find = [&](std::string_view name) { return std::ranges::find(fields, name, &Field::name); };
    std::vector<const SavedLayout*> sources(fields.size());
    std::vector<const SavedLayout*> vanished;
    for (const SavedLayout& saved : record.from->parts) {
      const Result<std::string_view> name =
          todays_name(*rules_, MigrationRules::Subject::field, record.to->name, saved.name,
                      [&](std::string_view each) { return find(each) != fields.end(); });
      if (!name) return name.error();
      Decoder::Step& step =
          record.parts.emplace_back(Decoder::Step{.from = &saved, .path = record.path + '.' + saved.name});
      const auto field = find(*name);
      if (field == fields.end()) {
        if (!name->empty()) vanished.push_back(&saved);
        if (!lenient_) left_out_->insert("field " + step.path);
        continue;
      }
      if (const SavedLayout* other = std::exchange(sources[static_cast<std::size_t>(field - fields.begin())], &saved)) {
        return mismatch(type_->name, "both " + record.path + '.' + other->name + " and " + step.path +
                                         " would become " + std::string{*name});
      }
      step.to = field->type;
      step.offset = field->offset;
      if (Result<void> planned = plan(step); !planned) return planned;
    }
    for (std::size_t i = 0; i < fields.size() && !lenient_; ++i) {
      const auto twin = std::ranges::find_if(vanished, [&](const SavedLayout* gone) {
        return family_of(gone->kind) == family_of(stored_form(*fields[i].type).kind);
      });
      if (sources[i] != nullptr || twin == vanished.end()) continue;
      return mismatch(type_->name, record.path + " has lost " + (*twin)->name + " and gained " +
                                       std::string{fields[i].name} +
                                       ", which may be the same field. Say which with rename_field or drop_field for " +
                                       std::string{record.to->name});
    }
    return {};
  }

  const ComponentType* type_;
  const MigrationRules* rules_;
  LeftOut* left_out_;
  bool lenient_ = false;  ///< Inside a value that is converted, nothing is refused.
};

/// Whether the saved bytes are the value's memory, given that both have the same size. A `bool` must be checked.
bool is_own_encoding(const Decoder::Step& step) noexcept {
  if (step.to == nullptr || step.convert != nullptr || step.from->kind != step.to->kind) return false;
  if (step.to->kind == Kind::array) return is_own_encoding(step.parts[0]) && step.from->size == step.to->size;
  if (step.to->kind != Kind::record)
    return little_endian && step.to->kind > Kind::boolean && step.to->kind <= Kind::entity;
  std::size_t offset = 0;
  for (const Decoder::Step& field : step.parts) {
    if (!is_own_encoding(field) || field.offset != offset) return false;
    offset += field.to->size;
  }
  return offset == step.to->size;
}

/// Whether a double is an integer that `Integer` can hold.
template <class Integer>
bool is_whole_in(double number) noexcept {
  constexpr double end = 2 * static_cast<double>(Integer{1} << (std::numeric_limits<Integer>::digits - 1));
  return number >= static_cast<double>(std::numeric_limits<Integer>::min()) && number < end &&
         std::trunc(number) == number;
}

/// False if the number would not be the same as a `To`.
template <class To, class From>
bool store_exactly(From number, void* to) noexcept {
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    if (!std::in_range<To>(number)) return false;
  } else if constexpr (std::is_integral_v<To>) {
    if (!is_whole_in<To>(number)) return false;
  } else if constexpr (std::is_integral_v<From>) {
    if (!is_whole_in<From>(static_cast<To>(number)) || static_cast<From>(static_cast<To>(number)) != number)
      return false;
  } else if (std::isfinite(number) &&
             (std::abs(number) > std::numeric_limits<To>::max() || static_cast<To>(number) != number)) {
    return false;
  }
  const auto stored = static_cast<To>(number);
  std::memcpy(to, &stored, sizeof stored);
  return true;
}

template <class From>
bool store_number_as(Kind kind, From number, void* to) noexcept {
  switch (kind) {
    case Kind::boolean: return (number == 0 || number == 1) && store_exactly<std::uint8_t>(number, to);
    case Kind::i8: return store_exactly<std::int8_t>(number, to);
    case Kind::u8: return store_exactly<std::uint8_t>(number, to);
    case Kind::i16: return store_exactly<std::int16_t>(number, to);
    case Kind::u16: return store_exactly<std::uint16_t>(number, to);
    case Kind::i32: return store_exactly<std::int32_t>(number, to);
    case Kind::u32: return store_exactly<std::uint32_t>(number, to);
    case Kind::i64: return store_exactly<std::int64_t>(number, to);
    case Kind::u64: return store_exactly<std::uint64_t>(number, to);
    case Kind::f32: return store_exactly<float>(number, to);
    default: return store_exactly<double>(number, to);
  }
}

bool read_scalar(const Decoder::Step& step, std::string_view bytes, char* to) noexcept {
  const Kind from = step.from->kind;
  if (from == step.to->kind && from != Kind::boolean) {
    std::ranges::copy(bytes, to);
    if (!little_endian) std::reverse(to, to + bytes.size());
    return true;
  }
  const SavedValue saved = SavedValue(*step.from, bytes);
  if (from == Kind::f32 || from == Kind::f64) return store_number_as(step.to->kind, saved.number(), to);
  if (from == Kind::u64) return store_number_as(step.to->kind, static_cast<std::uint64_t>(saved.integer()), to);
  return store_number_as(step.to->kind, saved.integer(), to);
}

/// Reads one value, and notes the first part that does not fit.
struct ValueReader {
  void read(const Decoder::Step& step, void* record) {
    char* const value = static_cast<char*>(record) + step.offset;
    if (step.convert == nullptr) return read_parts(step, value);
    const std::string_view saved = take_value(*step.from, bytes);
    // What does not fit is the conversion's business.
    ValueReader{ByteReader{saved}}.read_parts(step, value);
    (*step.convert)(SavedValue(*step.from, saved), value);
  }

  void read_parts(const Decoder::Step& step, char* value) {
    if (step.to == nullptr) return static_cast<void>(take_value(*step.from, bytes));
    switch (step.to->kind) {
      case Kind::record:
        for (const Decoder::Step& field : step.parts) read(field, value);
        return;
      case Kind::coded:
        return step.to->edit_stored(value, FunctionRef<void*>{[&](void* stored) { read(step.parts[0], stored); }});
      case Kind::string: *reinterpret_cast<std::string*>(value) = bytes.take(bytes.get<std::uint64_t>()); return;
      case Kind::array:
      case Kind::list: return read_elements(step, value);
      default:
        if (const std::string_view scalar = take_value(*step.from, bytes); !read_scalar(step, scalar, value))
          misfit(step, scalar);
    }
  }

  void read_elements(const Decoder::Step& step, char* value) {
    const ByteReader before = bytes;
    const std::size_t length = take_length(*step.from, bytes);
    if (step.to->kind == Kind::list) {
      if (!step.to->refill(value, length)) {
        bytes = before;
        return misfit(step, take_value(*step.from, bytes));
      }
      value = static_cast<char*>(const_cast<void*>(step.to->elements_of(value).data));
    }
    for (std::size_t i = 0; i < length && !bytes.failed(); ++i) read(step.parts[0], value + i * step.to->element->size);
  }

  void misfit(const Decoder::Step& step, std::string_view saved) {
    if (!cause.empty()) return;
    cause = step.path + (step.to->kind == Kind::list
                             ? " cannot hold the saved elements: there are too many, or they have no default value"
                             : " was saved as " + SavedValue(*step.from, saved).json() + ", which " +
                                   std::string{name_of(step.to->kind)} + " cannot hold");
  }

  ByteReader bytes;
  std::string cause{};
};

}  // namespace

Result<Decoder> Decoder::make(const SavedLayout& from, const ComponentType& to, const MigrationRules& rules,
                              LeftOut& left_out) {
  if (to.lifetime.construct == nullptr && to.lifetime.relocate != nullptr) {
    return mismatch(to.name, "loading a type that owns memory needs its default constructor");
  }
  Decoder decoder;
  decoder.type_ = &to;
  for (const MigrationRules::Conversion& conversion : rules.conversions) {
    if (conversion.type->name == to.name && conversion.type->identity.spelling != to.identity.spelling)
      return mismatch(to.name, "the conversion is for another type of this name");
  }
  decoder.root_ = {.from = &from, .to = to.value, .path = std::string{to.name}};
  const Result<void> planned = StepPlanner{to, rules, left_out}.plan(decoder.root_);
  if (!planned) return planned.error();
  decoder.copies_ = from.size == to.size() && is_own_encoding(decoder.root_);
  return decoder;
}

void Decoder::append_blank(ValueList& values) noexcept {
  if (values.type().lifetime.construct != nullptr) return values.append_default();
  std::memset(values.append(), 0, values.type().size());
}

Result<void> Decoder::decode(std::string_view bytes, void* value) const {
  if (copies_ && bytes.size() == type_->size()) {
    std::ranges::copy(bytes, static_cast<char*>(value));
    return {};
  }
  ByteReader whole{bytes};
  take_value(*root_.from, whole);
  if (!whole.finished()) return damaged("a value of " + root_.path + " is malformed");
  ValueReader reader{ByteReader{bytes}};
  reader.read(root_, value);
  if (!reader.cause.empty()) return mismatch(type_->name, std::move(reader.cause));
  return {};
}

}  // namespace tock::detail
// NOLINTEND(misc-no-recursion)
