#include "line_reader.hpp"

#include "mistake.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

namespace tock::script {

namespace {

/// The parser's own words, without its error number, its position and the raw bytes that it quotes.
std::string cause_of(const Json::exception& error) {
  std::string_view text = error.what();
  const std::size_t dash = text.find(" - ");
  text.remove_prefix(dash != std::string_view::npos ? dash + 3 : text.find("] ") + 2);
  constexpr std::size_t longest = 160;
  return printable(text.substr(0, std::min(longest, text.find("; last read"))));
}

Json parse(std::string_view text) {
  // Left alone, the parser keeps the last of two equal keys and drops the other without a word.
  std::vector<std::set<std::string>> keys;
  const auto watch = [&keys](int depth, Json::parse_event_t event, const Json& value) {
    if (depth > LineReader::max_depth) throw Mistake{fmt::format("nested more than {} deep", LineReader::max_depth)};
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
      throw Mistake{fmt::format("the key {} is given twice", in_quotes(value.get<std::string>()))};
    }
    return true;
  };
  try {
    return Json::parse(text, watch);
  } catch (const Json::parse_error& error) {
    throw Mistake{fmt::format("broken JSON at column {}: {}", error.byte, cause_of(error))};
  } catch (const Json::exception& error) {
    throw Mistake{"broken JSON: " + cause_of(error)};
  }
}

}  // namespace

bool LineReader::read_text() {
  text_.clear();
  std::array<char, 4096> piece;
  for (bool more = true; more;) {
    input_->getline(piece.data(), piece.size());
    if (input_->bad()) throw Mistake{"the file cannot be read"};
    more = input_->fail() && !input_->eof();
    text_.append(piece.data(), static_cast<std::size_t>(input_->gcount()) - (input_->good() ? 1 : 0));
    if (text_.size() > max_line_bytes)
      throw Mistake{fmt::format("the line is longer than {} MiB", max_line_bytes >> 20U)};
    if (more) input_->clear();
  }
  return input_->good() || !text_.empty();
}

std::optional<Line> LineReader::next() {
  while (at_line(++number_, [this] { return read_text(); })) {
    std::string_view text = text_;
    if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
    if (text.find_first_not_of(" \t\r") == std::string_view::npos) continue;
    // The parser would take a zero byte for the end of the line.
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") || text.find('\0') != std::string_view::npos) {
      throw Mistake{"this is not UTF-8 text. If the file is UTF-16, save it as UTF-8", number_};
    }
    return at_line(number_, [&] {
      Line line{number_, parse(text)};
      static_cast<void>(as_object(line.object, "a line"));
      return line;
    });
  }
  return std::nullopt;
}

}  // namespace tock::script
