#include <tock/core/detail/json_document.hpp>
#include <tuple>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <optional>

namespace tock::detail {
namespace {

/// A scene takes two levels for each of its own, and a value one for each of its own.
constexpr std::size_t most_json_levels = 4 * max_nesting;
constexpr std::size_t most_json_values = std::size_t{1} << 24U;

/// Tells how far the parser has read, which the parser itself does only for an error.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const noexcept { return text[position]; }
  CountingIterator& operator++() noexcept {
    *consumed = ++position;
    return *this;
  }
  bool operator==(const CountingIterator& other) const noexcept { return position == other.position; }

  const char* text;
  std::size_t position;
  std::size_t* consumed;
};

/// Builds the nodes from the events of nlohmann's parser.
class TreeBuilder {
 public:
  TreeBuilder(const JsonDocument& document, std::string_view text) noexcept : document_{&document}, text_{text} {}

  Result<JsonNode> run() {
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the second iterator gives the size.
    const CountingIterator first{text_.data(), 0, &consumed_};
    const CountingIterator last{text_.data(), text_.size(), &consumed_};
    nlohmann::json::sax_parse(first, last, this, nlohmann::json::input_format_t::json, true, true);
    // The parser takes a zero byte for the end.
    if (const std::size_t zero = text_.find('\0'); !error_ && zero != std::string_view::npos)
      fail(zero, "JSON cannot contain a zero byte");
    if (error_) return std::move(*error_);
    return std::move(root_);
  }

  bool null() { return add(JsonNode::Type::null, "null"); }
  bool boolean(bool value) { return add(JsonNode::Type::boolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t /*value*/) { return add_number(); }
  bool number_unsigned(std::uint64_t /*value*/) { return add_number(); }
  bool number_float(double /*value*/, const std::string& /*text*/) { return add_number(); }
  bool string(std::string& value) { return add(JsonNode::Type::string, std::move(value)); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return add(JsonNode::Type::object, {}); }
  bool start_array(std::size_t /*size*/) { return add(JsonNode::Type::array, {}); }

  bool key(std::string& name) {
    key_ = std::move(name);
    key_offset_ = take_token();
    return true;
  }

  bool end_array() {
    take_token();
    open_.pop_back();
    return true;
  }

  bool end_object() {
    std::vector<const JsonNode*> members;
    for (const JsonNode& member : open_.back()->items) members.push_back(&member);
    std::ranges::sort(members, {}, [](const JsonNode* member) { return std::tie(member->key, member->offset); });
    const auto twin = std::ranges::adjacent_find(members, {}, &JsonNode::key);
    return twin == members.end() ? end_array() : fail(twin[1]->key_offset, in_quotes(twin[1]->key) + " is there twice");
  }

  bool parse_error(std::size_t position, const std::string& last_read, const nlohmann::json::exception& exception) {
    return fail(std::max<std::size_t>(position, 1) - 1,
                "this is not valid UTF-8 JSON: " + cause_of(exception, last_read));
  }

 private:
  /// The exception's own text has the place too, and quotes the input without any limit.
  [[nodiscard]] static std::string cause_of(const nlohmann::json::exception& exception, const std::string& last_read) {
    constexpr int number_overflow = 406;
    if (exception.id == number_overflow) return "a number is too large";
    std::string cause = exception.what();
    const std::string quotation = "; last read: '" + last_read + "'";
    if (const std::size_t start = cause.find(quotation); start != std::string::npos)
      cause.erase(start, quotation.size());
    // The one syntax error without a dash is that for an empty text.
    const std::size_t dash = cause.find(" - ");
    return dash != std::string::npos ? cause.substr(dash + 3) : "unexpected end of input";
  }

  bool fail(std::size_t offset, const std::string& cause) {
    error_ = document_->mistake(offset, cause);
    return false;
  }

  /// Returns where the token starts that the parser has just read.
  std::uint32_t take_token() noexcept {
    std::size_t start = std::exchange(token_end_, consumed_);
    for (;;) {
      start = text_.find_first_not_of(" \t\r\n,:\xef\xbb\xbf", start);
      if (text_[start] != '/') return static_cast<std::uint32_t>(start);
      start = text_[start + 1] == '/' ? text_.find_first_of("\r\n\0", start, 3) + 1 : text_.find("*/", start + 2) + 2;
    }
  }

  /// A number stays text, so that it is rounded only once, for the type of its field.
  bool add_number() {
    const std::uint32_t start = take_token();
    // The parser has read one more to find its end.
    token_end_ = std::min(text_.find_first_not_of("+-.0123456789eE", start), text_.size());
    return add(JsonNode::Type::number, std::string{text_.substr(start, token_end_ - start)}, start);
  }

  bool add(JsonNode::Type type, std::string text) { return add(type, std::move(text), take_token()); }

  bool add(JsonNode::Type type, std::string text, std::uint32_t offset) {
    if (++values_ > most_json_values)
      return fail(offset, "the limit is " + std::to_string(most_json_values) + " values");
    JsonNode& node = open_.empty() ? root_ : open_.back()->items.emplace_back();
    node = {type, offset, key_offset_, std::move(text), std::exchange(key_, {})};
    if (type == JsonNode::Type::array || type == JsonNode::Type::object) open_.push_back(&node);
    return open_.size() <= most_json_levels ||
           fail(offset, "it nests more than " + std::to_string(most_json_levels) + " levels deep");
  }

  const JsonDocument* document_;
  std::string_view text_;
  std::size_t consumed_ = 0;
  std::size_t token_end_ = 0;
  std::size_t values_ = 0;
  std::string key_;
  std::uint32_t key_offset_ = 0;
  JsonNode root_;
  std::vector<JsonNode*> open_;
  std::optional<Error> error_;
};

}  // namespace

Result<JsonDocument> JsonDocument::parse(std::string file, std::string_view text) {
  JsonDocument document{std::move(file), text};
  if (text.size() > most_json_bytes)
    return document.mistake(0, "the limit is " + std::to_string(most_json_bytes) + " bytes");
  Result<JsonNode> root = TreeBuilder{document, text}.run();
  if (!root) return std::move(root).error();
  document.root_ = std::move(*root);
  return document;
}

}  // namespace tock::detail
