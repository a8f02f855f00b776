#include "warnings.hpp"

#include "print.hpp"

#include <algorithm>

namespace tock::detail {

void Warnings::add(Error warning) {
  print_once(warning);
  std::vector<Error>& list = open_report != nullptr ? *open_report : backlog_;
  const auto is_alike = [&](const Error& other) {
    return other.code == warning.code && other.system == warning.system && other.component == warning.component;
  };
  if (std::ranges::none_of(list, is_alike)) list.push_back(std::move(warning));
}

void Warnings::print_once(const Error& warning, std::string_view topic) {
  const std::pair kind{warning.code, topic};
  if (!prints || std::ranges::count(printed_, kind) != 0) return;
  printed_.push_back(kind);
  print_line("warning: " + warning.message());
}

void Warnings::take_backlog() {
  for (Error& warning : std::exchange(backlog_, {})) add(std::move(warning));
}

}  // namespace tock::detail
