#pragma once

#include <string>
#include <string_view>

namespace tock::view {

/// The files in `page/` as one, with `"the data"` where the JSON goes. The build generates it.
[[nodiscard]] std::string_view page_template() noexcept;

/// The whole page around a `PageData` of `page/run.js`.
[[nodiscard]] inline std::string page_with(std::string_view json) {
  constexpr std::string_view slot = R"("the data")";
  const std::string_view blank = page_template();
  std::string page{blank.substr(0, blank.find(slot))};
  // Only a string can hold this character, and nothing else can end the element that holds the JSON.
  for (const char byte : json) byte == '<' ? page += "\\u003c" : page += byte;
  return page.append(blank.substr(blank.find(slot) + slot.size()));
}

}  // namespace tock::view
