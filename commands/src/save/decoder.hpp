#pragma once

#include <tock/commands/migrations.hpp>
#include <tock/core/detail/value_list.hpp>
#include <tock/core/result.hpp>

#include "format/layout.hpp"

#include <set>
#include <string>
#include <vector>

namespace tock::detail {

using LeftOut = std::set<std::string>;

/// Reads a file's values of one type into the game's type of today. The layout and the rules must outlive it.
class Decoder {
 public:
  /// `schema_mismatch` if the two do not fit, or it is not clear how.
  [[nodiscard]] static Result<Decoder> make(const SavedLayout& from, const ComponentType& to,
                                            const MigrationRules& rules, LeftOut& left_out);

  /// Appends a value for `decode` to fill: the default, or zeros for plain data that has none. There must be room.
  static void append_blank(ValueList& values) noexcept;

  /// Overwrites the fields that the file has.
  [[nodiscard]] Result<void> decode(std::string_view bytes, void* value) const;

  /// How one part of a saved value is read.
  struct Step {
    const SavedLayout* from = nullptr;
    const ValueType* to = nullptr;  ///< Null to pass over it.
    std::size_t offset = 0;
    std::string path{};
    std::vector<Step> parts{};
    const Callback<SavedValue, void*>* convert = nullptr;  ///< Called once the parts are read.
  };

 private:
  Decoder() = default;

  Step root_;
  const ComponentType* type_ = nullptr;
  bool copies_ = false;  ///< Whether decoding is a copy.
};

}  // namespace tock::detail
