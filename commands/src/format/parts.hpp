#pragma once

#include "core_state.hpp"

#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

// The keys and the rows of parts, as a record holds them.
namespace tock::detail {

/// Spells out each name and each list of owners once. From then on they go by their numbers.
class KeyWriter {
 public:
  /// The key must outlive the writer.
  void write(const PartKey& key, Bytes& out);

 private:
  void put_name(std::string_view name, Bytes& out);

  std::unordered_map<std::string_view, std::size_t> names_{{"", 0}};
  std::unordered_map<std::string_view, std::size_t> owners_{{Owners{}.encoded(), 0}};
  std::pair<std::string_view, std::size_t> last_owner_;
};

class KeyReader {
 public:
  /// Fails the reader if the key is malformed. What the reader reads must outlive this.
  [[nodiscard]] PartKey read(ByteReader& reader);

 private:
  [[nodiscard]] std::string take_name(ByteReader& reader);

  std::vector<std::string_view> names_{""};
  std::vector<Owners> owners_{Owners{}};
  std::size_t copied_ = 0;  ///< A long name could be named over and over.
};

void put_width(Bytes& out, std::uint32_t width);
[[nodiscard]] std::uint32_t take_width(ByteReader& reader) noexcept;

/// Appends all parts, whole.
void encode_parts(const Image& image, Bytes& out);

/// Adds the parts to an image, or replaces those that it has. False if they are malformed or past the limits. The image
/// then has no meaning.
[[nodiscard]] bool decode_parts(std::string_view bytes, Image& image);

}  // namespace tock::detail
