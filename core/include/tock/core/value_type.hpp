#pragma once

#include <tock/core/function_ref.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tock {

/// What a field holds. An enum counts as its underlying integer, and `char` as `u8`. Files store these numbers.
enum class Kind : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f32,
  f64,
  entity,
  string,  ///< `std::string`
  array,   ///< A C array or `std::array`.
  list,    ///< `std::vector`, or `std::optional` as a list of at most one.
  record,  ///< A struct with a field list.
  coded,   ///< A type with a `Codec`. Files hold its stored form instead.
};

struct ValueType;

/// One member of a record.
struct Field {
  std::string_view name;
  std::size_t offset = 0;  ///< In bytes, from the start of the record.
  const ValueType* type = nullptr;
};

/// The contiguous elements of one list.
struct Elements {
  const void* data = nullptr;
  std::size_t count = 0;
};

/// The layout of a value, for code that does not know its C++ type. Constant, so any thread may read it.
struct ValueType {
  Kind kind = Kind::record;
  std::size_t size = 0;
  std::span<const Field> fields{};     ///< Of a record.
  std::string_view name{};             ///< Of a record.
  const ValueType* element = nullptr;  ///< Of an array or a list, or the stored form of a coded type.
  std::size_t count = 0;               ///< Of an array.
  Elements (*elements_of)(const void* list) noexcept = {};  ///< Of a list.
  /// Gives a list `count` default elements. False if they have no default, or it cannot hold that many.
  bool (*refill)(void* list, std::size_t count) = {};
  /// Shows the visitor the stored form of a coded value.
  void (*read_stored)(const void* value, FunctionRef<void*> visit) = {};
  /// The same, and then makes the value anew from what the visitor left.
  void (*edit_stored)(void* value, FunctionRef<void*> visit) = {};

  /// @cond
  // The engine's own, and no part of the interface.
  std::string_view spelling{};  ///< The compiler's, of a record or a coded type.
  /// Of a record that the compiler cannot check for fields that its list leaves out. Otherwise zero.
  std::size_t alignment = 0;
  /// Sets the padding of such a record to zero. Null if the compiler cannot tell where that is.
  void (*clear_padding)(void* record) noexcept = {};
  bool has_default = true;  ///< Of a list: whether `refill` can make elements.
  bool lists_all = false;   ///< Of a record: whether its fields are known to be all that it holds.
  std::size_t (*capacity_of)(const void* list) noexcept = {};  ///< Of a list: how many fit without allocating.
  /// Makes one list a copy of another. Null unless its elements are plain bytes.
  void (*assign_list)(void* to, const void* from) = {};
  /// @endcond
};

/// Specialise it for a type that a field list cannot describe, such as a map or a class that derives some of its state.
/// It converts to and from a type that could be a field, which also shows Tock the entity ids inside.
///
///     template <>
///     struct tock::Codec<Squad> {
///       static std::vector<tock::Entity> encode(const Squad& squad);  // equal values must give equal results
///       static Squad decode(std::vector<tock::Entity> members);
///     };
///     TOCK_CODED_COMPONENT(Squad);  // only for a component, a resource or an event
template <class T>
struct Codec {};

}  // namespace tock
