#include "print.hpp"

#include <cstdio>

namespace tock::detail {

std::string printable(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string safe;
  const auto escape = [&](unsigned code) { safe.append("\\u00").append({digits[code / 16], digits[code % 16]}); };
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const unsigned next = i + 1 < text.size() ? static_cast<unsigned char>(text[i + 1]) : 0U;
    if (byte < 0x20 || byte == 0x7f) {
      escape(byte);
    } else if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // The second range of control characters, in UTF-8.
      escape(next);
      ++i;
    } else {
      safe += text[i];
    }
  }
  return safe;
}

void print_line(std::string_view text) { std::fprintf(stderr, "tock: %s\n", printable(text).c_str()); }

}  // namespace tock::detail
