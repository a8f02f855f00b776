#include "results.hpp"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <stdexcept>

namespace bench {

void write_chart(const std::string& path) {
  constexpr int left = 120;
  constexpr int top = 50;
  constexpr int row_height = 24;
  constexpr double unit = 340;  ///< The width of EnTT's time.
  std::vector<Result> rows;
  std::ranges::copy_if(results(), std::back_inserter(rows), [](const Result& result) {
    return result.baseline == "EnTT" && result.goal && result.name.ends_with("/100000/threads:1");
  });
  const int bottom = top + row_height * static_cast<int>(rows.size());

  std::ofstream out{path};
  out << std::fixed << std::setprecision(2);
  out << R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height=")" << bottom + 30
      << R"(" font-family="sans-serif" font-size="13" fill="#222">)" << '\n'
      << R"(<rect width="100%" height="100%" fill="#fff"/>)" << '\n'
      << R"(<text x="10" y="22" font-weight="bold">Tock's time over EnTT's: 100,000 entities, one thread. Shorter is faster.</text>)"
      << '\n';
  int y = top;
  for (const Result& row : rows) {
    out << R"(<text text-anchor="end" x=")" << left - 8 << R"(" y=")" << y + 13 << R"(">)"
        << row.name.substr(0, row.name.find('/')) << "</text>"
        << R"(<rect height="17" x=")" << left << R"(" y=")" << y << R"(" width=")" << unit * row.value << R"(" fill=")"
        << (row.is_missed() ? "#e69f00" : "#0072b2") << R"("/>)"
        << R"(<rect width="2" height="21" x=")" << left + unit * *row.goal - 1 << R"(" y=")" << y - 2 << R"("/>)"
        << R"(<text fill="#fff" x=")" << left + 6 << R"(" y=")" << y + 13 << R"(">)" << row.value << "</text>\n";
    y += row_height;
  }
  out << R"(<path stroke="#888" stroke-dasharray="4 3" d="M)" << left + unit << ' ' << top - 6 << 'V' << bottom
      << R"("/>)"
      << R"(<text text-anchor="middle" x=")" << left + unit << R"(" y=")" << top - 10 << R"(">EnTT</text>)" << '\n'
      << R"(<text x=")" << left << R"(" y=")" << bottom + 18
      << R"(">A black mark is the goal. An orange bar misses it.</text>)"
      << "\n</svg>\n";
  if (!out.flush()) throw std::runtime_error{path + " cannot be written"};
}

}  // namespace bench
