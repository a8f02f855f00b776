#pragma once

#include <tock/core/error.hpp>

#include <string_view>
#include <utility>
#include <vector>

namespace tock::detail {

/// Takes what is amiss and was no rejected command to the next report. Only the thread that drives the world uses it.
class Warnings {
 public:
  /// Adds it to the open report, or keeps it for the next one, unless that has one for the same system and type.
  void add(Error warning);

  /// Prints the warning if it is the first of its kind and the world `prints`. A kind is a code, and `topic`
  /// where one code has several uses.
  void print_once(const Error& warning, std::string_view topic = {});

  /// Adds those that came while no report was open to the one that is open now.
  void take_backlog();

  std::vector<Error>* open_report = nullptr;
  bool prints = true;

 private:
  std::vector<Error> backlog_;
  std::vector<std::pair<ErrorCode, std::string_view>> printed_;
};

}  // namespace tock::detail
