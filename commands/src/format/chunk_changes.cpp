#include "chunk_changes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace tock::detail {

namespace {

using WordMask = std::uint64_t;
constexpr std::size_t block_words = 64;

// A word that does not follow its step has one code. These three are followed by whole words.
constexpr unsigned jump_code = 0;
constexpr unsigned step_code = 1;
constexpr unsigned step_and_jump_code = 2;
// The others change the step, by a number whose top bits are in the code. No byte follows, or one, or two.
constexpr unsigned first_tiny_code = 3;
constexpr unsigned first_byte_code = 128;
constexpr unsigned first_pair_code = 192;
constexpr Word pair_limit = (256 - first_pair_code) << 16U;

/// Puts the sign in the lowest bit, so that numbers near zero are small.
constexpr Word zigzag(Word number) noexcept { return number << 1U ^ (Word{0} - (number >> 31U)); }
constexpr Word from_zigzag(Word number) noexcept { return number >> 1U ^ (Word{0} - (number & 1U)); }

/// One bit for each byte, which is zero or one. The product gathers eight of them in its top byte.
WordMask bits_of(const std::array<char, block_words>& bytes) noexcept {
  WordMask mask = 0;
  for (std::size_t i = 0; i < block_words; i += 8)
    mask |= (load_number<WordMask>(&bytes[i]) * 0x0102040810204080U >> 56U) << i;
  return mask;
}

/// The codes of one block, and the numbers that some of them need.
class BlockCoder {
 public:
  void add(Word surprise, Word& step, bool stops) noexcept {
    const Word gain = surprise + step;
    const Word change = zigzag(surprise);
    // A large surprise is more likely a new value than a new speed.
    if (gain != 0 && (stops || change >= pair_limit)) {
      const bool has_step_to_stop = stops && step != 0;
      add_code(has_step_to_stop ? step_and_jump_code : jump_code);
      if (has_step_to_stop) add_number(Word{0} - std::exchange(step, 0));
      return add_number(gain - step);
    }
    step = gain;
    if (change >= pair_limit) {
      add_code(step_code);
      return add_number(surprise);
    }
    // Without branches, since the sizes of neighbours differ at random.
    const unsigned size = (change >= first_byte_code - first_tiny_code ? 1U : 0U) +
                          (change >= (first_pair_code - first_byte_code) << 8U ? 1U : 0U);
    constexpr std::array first_codes{first_tiny_code, first_byte_code, first_pair_code};
    add_code(first_codes[size] + (change >> 8 * size));
    add_number(change, size);
  }

  [[nodiscard]] std::string_view codes() const noexcept { return {codes_.data(), code_count_}; }
  [[nodiscard]] std::string_view numbers() const noexcept { return {numbers_.data(), number_bytes_}; }

 private:
  void add_code(unsigned code) noexcept { codes_[code_count_++] = static_cast<char>(code); }

  /// Its lowest `size` bytes.
  void add_number(Word number, std::size_t size = sizeof(Word)) noexcept {
    store_number(&numbers_[number_bytes_], number);
    number_bytes_ += size;
  }

  std::array<char, block_words> codes_;
  std::array<char, 2 * block_words * sizeof(Word)> numbers_;
  std::size_t code_count_ = 0;
  std::size_t number_bytes_ = 0;
};

/// Finds how far each word is from what its step predicts, and takes the new words. Simple enough to be vectorised.
inline WordMask find_surprises(char* words, const Word* steps, const char* now, std::size_t count,
                               std::array<Word, block_words>& surprises) noexcept {
  std::array<char, block_words> differs{};
  for (std::size_t i = 0; i < count; ++i) {
    surprises[i] = load_number<Word>(now + i * sizeof(Word)) - load_number<Word>(words + i * sizeof(Word)) - steps[i];
    differs[i] = surprises[i] != 0 ? 1 : 0;
  }
  std::copy_n(now, count * sizeof(Word), words);
  return bits_of(differs);
}

/// With a `sign` of one, or of minus one to go backward.
void add_steps(Words words, Word sign) noexcept {
  for (std::size_t i = 0; i < words.steps.size(); ++i) {
    char* const word = words.bytes + i * sizeof(Word);
    store_number<Word>(word, load_number<Word>(word) + sign * words.steps[i]);
  }
}

Word take_step_change(unsigned code, ByteReader& numbers) noexcept {
  if (code < first_byte_code) return code - first_tiny_code;
  if (code < first_pair_code) return (code - first_byte_code) << 8U | numbers.get<std::uint8_t>();
  return (code - first_pair_code) << 16U | numbers.get<std::uint16_t>();
}

std::size_t mask_bytes_for(std::size_t words) noexcept {
  return (words + block_words - 1) / block_words * sizeof(WordMask);
}

}  // namespace

bool encode_word_changes(Words words, std::string_view now, std::size_t first_stopped, Bytes& out) {
  const std::size_t total = words.steps.size();
  std::size_t mask_at = out.size();
  out.resize(out.size() + mask_bytes_for(total));
  const std::size_t size_without_codes = out.size();
  Bytes numbers;
  std::array<Word, block_words> surprises;
  for (std::size_t first = 0; first < total; first += block_words, mask_at += sizeof(WordMask)) {
    const std::size_t count = std::min(block_words, total - first);
    char* const old = words.bytes + first * sizeof(Word);
    Word* const steps = &words.steps[first];
    const char* const next = &now[first * sizeof(Word)];
    WordMask mask = count == block_words ? find_surprises(old, steps, next, block_words, surprises)
                                         : find_surprises(old, steps, next, count, surprises);
    for (std::size_t word = std::max(first, first_stopped); word < first + count; ++word)
      mask |= WordMask{steps[word - first] != 0 ? 1U : 0U} << (word - first);
    if (mask == 0) continue;
    BlockCoder coder;
    for (WordMask left = mask; left != 0; left &= left - 1) {
      const auto word = static_cast<std::size_t>(std::countr_zero(left));
      coder.add(surprises[word], steps[word], first + word >= first_stopped);
    }
    store_number(&out[mask_at], mask);
    out += coder.codes();
    if (!coder.numbers().empty()) numbers += coder.numbers();
  }
  const bool has_codes = out.size() != size_without_codes;
  out += numbers;
  return has_codes;
}

bool apply_word_changes(std::string_view changes, Direction direction, Words words) noexcept {
  ByteReader reader{changes};
  const std::string_view masks = reader.take(mask_bytes_for(words.steps.size()));
  std::size_t code_count = 0;
  for (std::size_t at = 0; at < masks.size(); at += sizeof(WordMask))
    code_count += static_cast<std::size_t>(std::popcount(load_number<WordMask>(&masks[at])));
  const char* code = reader.take(code_count).data();
  if (reader.failed()) return false;

  const Word sign = direction == Direction::forward ? 1 : ~Word{0};
  if (direction == Direction::backward) add_steps(words, sign);
  for (std::size_t block = 0; block * sizeof(WordMask) < masks.size(); ++block) {
    for (auto mask = load_number<WordMask>(&masks[block * sizeof(WordMask)]); mask != 0; mask &= mask - 1) {
      const std::size_t index = block * block_words + static_cast<std::size_t>(std::countr_zero(mask));
      if (index >= words.steps.size()) return false;
      const unsigned meaning = static_cast<std::uint8_t>(*code++);
      if (meaning >= first_tiny_code) {
        words.steps[index] += sign * from_zigzag(take_step_change(meaning, reader));
        continue;
      }
      if (meaning != jump_code) words.steps[index] += sign * reader.get<Word>();
      char* const word = words.bytes + index * sizeof(Word);
      if (meaning != step_code) store_number<Word>(word, load_number<Word>(word) + sign * reader.get<Word>());
    }
  }
  if (direction == Direction::forward) add_steps(words, sign);
  return reader.finished();
}

void encode_row_changes(RowsView before, RowsView after, Bytes& out) {
  for (std::size_t row = 0; row < std::max(before.ends.size(), after.ends.size()); ++row) {
    std::string_view old = before.ragged_row(row);
    std::string_view now = after.ragged_row(row);
    if (old == now && row < std::min(before.ends.size(), after.ends.size())) continue;
    const auto same_start = static_cast<std::size_t>(std::ranges::mismatch(old, now).in1 - old.begin());
    old.remove_prefix(same_start);
    now.remove_prefix(same_start);
    while (!old.empty() && !now.empty() && old.back() == now.back()) {
      old.remove_suffix(1);
      now.remove_suffix(1);
    }
    put_varint(out, row);
    put_varint(out, same_start);
    put_text(out, old);
    put_text(out, now);
  }
}

bool apply_row_changes(std::string_view changes, Direction direction, RowsView before, std::size_t count, Rows& after) {
  std::size_t done = 0;
  const auto keep_up_to = [&](std::size_t end) {
    for (; done < std::min(end, count); ++done) {
      after.bytes += before.ragged_row(done);
      after.end_row();
    }
  };
  ByteReader reader{changes};
  while (!reader.rest().empty()) {
    const std::uint64_t row = reader.varint();
    const std::uint64_t start = reader.varint();
    std::string_view gone = reader.text();
    std::string_view come = reader.text();
    if (direction == Direction::backward) std::swap(gone, come);
    if (row < done || row >= chunk_rows) return false;
    keep_up_to(static_cast<std::size_t>(row));
    ByteReader old{before.ragged_row(static_cast<std::size_t>(row))};
    const std::string_view same_start = old.take(start);
    if (old.take(gone.size()) != gone || old.failed()) return false;
    if (row >= count) continue;
    after.bytes.append(same_start).append(come).append(old.rest());
    after.end_row();
    ++done;
  }
  keep_up_to(count);
  return reader.finished();
}

}  // namespace tock::detail
