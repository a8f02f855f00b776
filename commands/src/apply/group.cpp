#include "group.hpp"

#include "buffers/runs.hpp"
#include "core_support.hpp"

#include <exception>
#include <new>

namespace tock::detail {

namespace {

constexpr Shape opening{.verb = Verb::open_group};
constexpr Shape closing{.verb = Verb::close_group};
constexpr Shape condition_shape{.verb = Verb::condition, .size = align_up(sizeof(Condition), alignof(Entity))};

bool holds(const Condition& condition, Structure world) noexcept {
  return world.alive(condition.entity) &&
         (condition.component == nullptr || world.has(condition.entity, *condition.component) == condition.present);
}

}  // namespace

Group::Group(Tape& tape, std::span<const Condition> conditions)
    : tape_{&tape}, exceptions_{std::uncaught_exceptions()} {
  // Half a frame would put its conditions on the next group.
  tape.reserve((conditions.size() + 1) * (sizeof(Run) + condition_shape.size + alignof(Entity)));
  for (const Condition& condition : conditions) ::new (tape.append_marker(condition_shape)) Condition{condition};
  ::new (tape.append_marker(opening)) Entity{};
}

Group::~Group() noexcept(false) {
  const auto close = [this] { ::new (tape_->append_marker(closing)) Entity{}; };
  // A second exception would end the program. Without its closing, the group lasts to the end of the tape.
  std::uncaught_exceptions() == exceptions_ ? close() : ignore_exceptions(close);
}

void GroupReader::read_marker(Run& run, Structure world) noexcept {
  for (Batch batch = batch_of(run); !batch.empty(); batch.advance(1)) {
    if (run.shape->verb == Verb::condition) {
      conditions_hold_ = conditions_hold_ && holds(*static_cast<const Condition*>(batch.value(0, 0)), world);
    } else if (run.shape->verb == Verb::open_group) {
      if (skipping() || !conditions_hold_) ++failed_depth_;
      conditions_hold_ = true;
    } else if (skipping()) {
      --failed_depth_;
    }
  }
}

}  // namespace tock::detail
