#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tock {

/// What a field holds. An enum counts as its underlying integer, and `char` as `u8`.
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
  std::span<const Field> fields{};                          ///< Of a record.
  const ValueType* element = nullptr;                       ///< Of an array or a list.
  std::size_t count = 0;                                    ///< Of an array.
  Elements (*elements_of)(const void* list) noexcept = {};  ///< Of a list.
};

}  // namespace tock
