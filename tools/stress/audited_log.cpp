#include "audited_log.hpp"

#include "core_state.hpp"
#include "finding.hpp"

#include <utility>

namespace tock::stress {

AuditedLog::AuditedLog(World& world, std::string path, bool inputs_only, Dice& dice)
    : engine_{&detail::Engine::of(world)},
      path_{std::move(path)},
      inputs_only_{inputs_only},
      is_in_memory_{dice.one_in(4)},
      dice_{&dice} {
  const RecordOptions options{.inputs_only = inputs_only, .key_interval = dice.up_to(12), .checksums = dice.one_in(8)};
  recording_ =
      (is_in_memory_ ? Recording::in_memory(world, 1'000'000, options) : Recording::to_file(world, path_, options))
          .value();
  add_state();
  engine_->listeners.add(*this);
}

AuditedLog::~AuditedLog() { engine_->listeners.remove(*this); }

void AuditedLog::add_state() {
  detail::Image image;
  detail::capture(*engine_, image).value();
  states_.push_back({engine_->tick, strict_hash_of(image), tick_hash_of(image)});
}

void AuditedLog::finish_and_check() {
  add_state();
  recording_->finish().value();
  if (is_in_memory_) recording_->write(path_).value();
  Playback log = Playback::open(path_).value();
  check_moves(log);
  if (!inputs_only_) within("replaying commands", [this] { check_command_replay(); });
}

void AuditedLog::check_at(const Playback& log, std::size_t record) const {
  const State& state = states_.at(record);
  expect(log.tick() == state.tick && log.strict_hash() == (log.has_checksum() ? state.strict_hash : state.tick_hash),
         "a record of the log is not what the world was");
}

void AuditedLog::check_moves(Playback& log) const {
  std::size_t record = 0;
  for (check_at(log, record); log.next().value();) check_at(log, ++record);
  expect(record + 1 == states_.size(), "the log ends early");
  while (log.previous().value()) check_at(log, --record);
  expect(record == 0, "going backward ends early");

  for (int seeks = 0; seeks < 3; ++seeks) {
    const std::uint64_t tick = states_[dice_->below(states_.size() - 1)].tick;
    log.seek(tick).value();
    for (record = states_.size() - 2; states_[record].tick != tick;) --record;
    check_at(log, record);
    log.next().value();
    check_at(log, record + 1);
  }
}

void AuditedLog::check_command_replay() const {
  Playback log = Playback::open(path_).value();
  World world;
  do {
    define_types(world, log.types()).value();
    log.replay_into(world).value();
  } while (log.next().value());
  world.check_invariants().value();
  expect(world.checksum().value() == engine_->owner->checksum().value(), "the replay ends on another checksum");
}

}  // namespace tock::stress
