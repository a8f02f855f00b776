#pragma once

#include <tock/commands/tick_report.hpp>
#include <tock/core/detail/callback.hpp>

#include "core_apply.hpp"
#include "core_support.hpp"

#include <array>
#include <vector>

namespace tock::detail {

class Reporting;

/// Takes rejections to the listeners, the handler and the report in the making.
class Reports {
 public:
  explicit Reports(Pipeline& pipeline) noexcept : pipeline_{&pipeline} {}

  void set_handler(Callback<const Error&> handler) noexcept { handler_ = std::move(handler); }

  /// The report of a schedule or a buffer that did not run.
  [[nodiscard]] static TickReport of_refusal(Error error);
  /// Tells the handler of such a refusal. Without one, the first is printed.
  void tell_of_refusal(const Error& error);

  /// Lists a rejection of the command at hand.
  void reject_command(Error error);
  /// Lists a rejection outside an apply.
  void reject(Error error);

  void count(Verb verb, std::size_t commands) noexcept {
    if (report_ != nullptr) count_of(report_->commands_, verb) += commands;
  }
  void count_skipped(std::size_t commands) noexcept {
    if (report_ != nullptr) report_->skipped_ += commands;
  }

 private:
  friend class Reporting;

  static std::uint64_t& count_of(CommandCounts& counts, Verb verb) noexcept {
    static constexpr std::array members{&CommandCounts::spawn,  &CommandCounts::insert,  &CommandCounts::insert,
                                        &CommandCounts::remove, &CommandCounts::despawn, &CommandCounts::operation};
    TOCK_ASSERT(verb <= Verb::operation);
    return counts.*members[static_cast<std::size_t>(verb)];
  }

  void list(Error error);

  Pipeline* pipeline_;
  TickReport* report_ = nullptr;  ///< Without one, rejections come from direct calls, and wait in the backlog.
  std::vector<Error> backlog_;
  std::uint64_t dropped_from_backlog_ = 0;
  Callback<const Error&> handler_;
  bool has_printed_refusal_ = false;
};

/// Collects the report of one schedule or buffer. They nest, since an exclusive system may run others.
class Reporting {
 public:
  /// With `takes_backlog` it also reports what has happened since the last that did, such as rejected hook commands of
  /// direct calls.
  Reporting(Reports& reports, bool takes_backlog) noexcept;

  // Each books the time since the last of them.
  void ran_systems() noexcept { report_.seconds_in_systems_ += stopwatch_.lap(); }
  void applied() noexcept { report_.seconds_in_apply_ += stopwatch_.lap(); }

  /// They replace those of an earlier run of the passes.
  void set_pass_warnings(std::vector<Error> warnings) noexcept { pass_warnings_ = std::move(warnings); }

  [[nodiscard]] TickReport finish();

 private:
  void take_waiting_warnings();

  Reports* reports_;
  TickReport report_;
  std::vector<Error> pass_warnings_;
  Override<TickReport*> listing_;
  Override<std::vector<Error>*> warning_;
  bool takes_backlog_;
  Stopwatch stopwatch_;
};

}  // namespace tock::detail
