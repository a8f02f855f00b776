// Checks all that follows only what changed: checksums, snapshots, restores, logs, change filters and inboxes.
#include "audited_log.hpp"
#include "core_state.hpp"
#include "finding.hpp"
#include "quiet_world.hpp"
#include "trial.hpp"

#include <algorithm>
#include <set>

namespace tock::stress {
namespace {

struct Parcel {};
TOCK_COMPONENT(Parcel);

/// Each filter runs twice: as it is, and as an alternative to a component that nobody has, which asks every row.
class Watchers {
 public:
  explicit Watchers(World& world) {
    add<Changed<Amber>>("changed");
    add<Added<Amber>>("added");
    add<Changed<Mica>, With<Mica>>("sparse");
    add<Changed<Amber>, With<Mica>>("led");
    add<Changed<GlobalTransform>>("moved");
    schedule_.each("either", [this](Entity entity, AnyOf<Added<Lapis>, Changed<Diary>>) { quick_.push_back(entity); });
    schedule_.each("either, slowly",
                   [this](Entity entity, AnyOf<Added<Lapis>, Changed<Diary>, Flint>) { slow_.push_back(entity); });
    schedule_.add("query", [this](Query<Changed<Amber>> quick, Query<AnyOf<Changed<Amber>, Flint>> slow) {
      quick.each([this](std::span<const Entity> some) { quick_.insert(quick_.end(), some.begin(), some.end()); });
      slow.each([this](Entity entity) { slow_.push_back(entity); });
    });
    schedule_.each("inbox", [this](Entity entity, With<Mica>, Inbox<Parcel> parcels) {
      quick_.insert(quick_.end(), parcels.size(), entity);
    });
    schedule_.each("inbox, slowly", [this](Entity entity, With<Mica>, EventReader<Parcel> /*parcels*/) {
      slow_.insert(slow_.end(), recipients_.count(entity), entity);
    });
    look(world, {});
  }

  void look(World& world, std::multiset<Entity> recipients) {
    recipients_ = std::move(recipients);
    for (const Entity entity : recipients_) world.send_to(entity, Parcel{}).value();
    quick_.clear();
    slow_.clear();
    expect(schedule_.run(world).ran(), "the watchers did not run");
    expect(quick_ == slow_, "a filter or an inbox visits other rows than asking each would");
  }

 private:
  template <class Filter, class... Others>
  void add(const std::string& name) {
    schedule_.each(name, [this](Entity entity, Filter, Others...) { quick_.push_back(entity); }).grain(100);
    schedule_.each(name + ", slowly",
                   [this](Entity entity, AnyOf<Filter, Flint>, Others...) { slow_.push_back(entity); });
  }

  Schedule schedule_;
  std::multiset<Entity> recipients_;
  std::vector<Entity> quick_;
  std::vector<Entity> slow_;
};

struct Bookmark {
  Snapshot snapshot;
  std::uint64_t strict_hash = 0;
  std::uint64_t checksum = 0;
};

void check_snapshot_checksum(const World& world, const Bookmark& bookmark) {
  detail::Checksum checksum{detail::Engine::of(world), &detail::State::of(bookmark.snapshot), 1};
  for (std::size_t job = 0; job < checksum.job_count(); ++job) checksum.run(job, 0);
  expect(checksum.total() == bookmark.checksum, "a snapshot has another checksum than its world had");
}

/// Writes through references that were handed out before a snapshot and a checksum.
void write_after_settling(QuietWorld& quiet, detail::MarkAudit& audit) {
  Amber* const amber = quiet.world.lookup<Amber>().edit(quiet.someone());
  Mica* const mica = quiet.world.lookup<Mica>().edit(quiet.someone());
  audit.check(quiet.world).value();
  if (amber != nullptr) ++amber->number;
  if (mica != nullptr) ++mica->number;
}

void go_back(World& world, const Bookmark& bookmark) {
  world.restore(bookmark.snapshot).value();
  world.check_invariants().value();
  expect(world.strict_hash().value() == bookmark.strict_hash, "a restore has left out a change");
  expect(world.checksum().value() == bookmark.checksum, "a restore gives another checksum");
}

}  // namespace

void run_with_small_changes(Trial& trial) {
  Dice& dice = trial.dice;
  Executor executor = trial.unruly_executor();
  QuietWorld quiet{dice};
  World& world = quiet.world;
  Watchers watchers{world};
  detail::MarkAudit audit;
  std::array<Bookmark, 3> ring;
  const auto mark = [&](Bookmark& bookmark) {
    world.snapshot(bookmark.snapshot).value();
    bookmark.strict_hash = world.strict_hash().value();
    bookmark.checksum = parallel_checksum(world, executor).value();
  };
  for (Bookmark& bookmark : ring) mark(bookmark);
  std::optional<AuditedLog> log;
  if (dice.one_in(2)) log.emplace(world, trial.setting.folder + "/small.log", dice.one_in(2), dice);

  for (int step = 0; step < 30; ++step) {
    within("with small changes: step " + std::to_string(step), [&] {
      for (std::uint32_t left = dice.up_to(3); left != 0; --left) quiet.change(executor);
      if (dice.one_in(6)) write_after_settling(quiet, audit);
      if (dice.one_in(2)) watchers.look(world, {quiet.someone(), quiet.someone(), quiet.someone()});
      if (dice.one_in(2)) audit.check(world).value();
      if (dice.one_in(2)) mark(ring[dice.below(ring.size())]);
      if (dice.one_in(4)) check_snapshot_checksum(world, ring[dice.below(ring.size())]);
      if (dice.one_in(10)) world.shrink().value();
      if (dice.one_in(30)) load_from_bytes(world, save_to_bytes(world).value()).value();
      if (dice.one_in(4)) go_back(world, ring[dice.below(ring.size())]);
    });
  }
  if (log) within("with small changes", [&] { log->finish_and_check(); });
  ++trial.coverage.runs;
}

}  // namespace tock::stress
