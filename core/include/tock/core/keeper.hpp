#pragma once

#include <tock/core/cells.hpp>
#include <tock/core/detail/paged_mirror.hpp>
#include <tock/core/entity.hpp>
#include <tock/core/error.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tock {

/// Keeps side storage in step with one component: the mirror of a relation, or an index. Unlike a hook it can reject a
/// command, and it acts inside the command. The world decides when each function is called.
///
/// The const functions may be called from several threads at once, and the others from the applying thread alone.
/// None may use the world, apart from its `Cells`: while commands are batched, component values lag behind.
class Keeper {
 public:
  /// What becomes of the entities that `append_sources` lists, when their target is despawned.
  enum class Fate : std::uint8_t { no_sources, despawned, lose_component };

  struct Options {
    std::string_view kind;    ///< Tells `World::keeper` which class this is. Must outlive the keeper.
    std::string kept_name{};  ///< The name of the component that it keeps, if any, which no other may then have.
    Fate fate_of_sources = Fate::no_sources;
    bool displaces = false;   ///< Whether to ask `displaced`.
    bool links_many = false;  ///< Whether to try `link_many`.
    /// The field that its side storage follows, if the others may change in place. Must outlive the keeper.
    std::string_view linked_field{};
    std::string settings{};  ///< How it was set up, in words. Files hold it beside the kind, for their readers.
  };

  /// A spawn or insert that is about to write the component.
  struct Write {
    Entity entity;      ///< Not alive yet, in the check of a spawn.
    Cell cell;          ///< The entity's cell, also in a spawn.
    bool replaces;      ///< Whether the entity has the component already.
    const void* value;  ///< The new value.
  };

  /// Consecutive writes that are all spawns, or all replace the component. The cells of spawns ascend within one page.
  /// They all look alive, though each is to see only those before it.
  struct Writes {
    std::span<const Cell> cells;
    const std::byte* first_value;
    std::size_t stride;
    bool spawns;
  };

  /// The outcome of a check. The default accepts.
  struct Verdict {
    bool rejected = false;
    ErrorCode code{};
    Entity target{};  ///< The other entity involved, for the error.
  };

  /// What an audit found. The default is nothing.
  struct Flaw {
    const char* cause = nullptr;
    Entity entity{};
  };

  explicit Keeper(Options options) noexcept : options_{std::move(options)} {}
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  virtual ~Keeper() = default;

  [[nodiscard]] const Options& options() const noexcept { return options_; }

  /// Accepts or rejects a write, and reserves the memory that `link` will need. It must change nothing that can be
  /// seen: it may be asked twice, and another keeper may still reject the command.
  [[nodiscard]] virtual Verdict check_write(const Write& write) = 0;

  /// The entity that must lose the component before the write that was just accepted, or none.
  [[nodiscard]] virtual Cell displaced(const Write& /*write*/) const noexcept { return Cell::none; }

  /// Takes in the write that was just accepted, before another is checked.
  virtual void link(const Write& write) noexcept = 0;

  /// These entities lose the component, in this order, and live on. Their values are destroyed afterwards.
  virtual void unlink(std::span<const Cell> cells) noexcept = 0;

  /// These entities are despawned, whether or not they have the component. Their surviving sources are unlinked by now.
  virtual void forget(std::span<const Cell> doomed) noexcept = 0;

  /// Forgets every entity, before a restore links them again.
  virtual void clear() noexcept = 0;

  // For a keeper with a mirror. Linking a target's sources one by one must list them in that order.

  /// Appends the entities whose component names `target`, in order.
  virtual void append_sources(Cell /*target*/, std::vector<Cell>& /*sources*/) const {}

  /// The entity's value of the component that is `kept_by` this keeper's, or null. `cell` may be none.
  [[nodiscard]] virtual const void* kept_value(Cell /*cell*/) const noexcept { return nullptr; }

  /// Gives, for each entity that has the component, the one after it in its mirror, or the null entity.
  virtual void next_sources(std::span<const Entity> /*sources*/, std::span<Entity> /*next*/) const noexcept {}

  /// Moves a source to just before `next`, or to the end if that is none. False if `next` has another target.
  [[nodiscard]] virtual bool move_before(Cell /*source*/, Cell /*next*/) noexcept { return false; }

  // Shortcuts, which spare a call for each entity. They may always do less, and nothing that can be seen depends on it.

  /// Checks and links writes in turn, and returns how many. It stops before one that it is unsure of or has no memory
  /// for, which then goes through `check_write`.
  [[nodiscard]] virtual std::size_t link_many(const Writes& /*writes*/) noexcept { return 0; }

  /// How many of these, from the first, are sure to have no sources. A cell may be none.
  [[nodiscard]] virtual std::size_t count_without_sources(std::span<const Cell> /*cells*/) const noexcept { return 0; }

  /// Appends all that is below `root` and not doomed, and then `root`: depth first, each once and after its own
  /// sources. False if it leaves that to `append_sources`.
  [[nodiscard]] virtual bool append_subtree(Cell /*root*/, std::vector<Cell>& /*cells*/) const { return false; }

  // For state that neither the component's values nor the mirror's order imply.

  /// The same on every platform, and without cells. It goes into snapshots, checksums and files.
  [[nodiscard]] virtual std::string save() const { return {}; }
  /// Takes that back, once all entities are linked. False if it makes no sense, as from a damaged file.
  [[nodiscard]] virtual bool load(std::string_view saved) { return saved.empty(); }

  // A quicker way through a snapshot than linking anew. Cells are as they were when the copy was made. It also undoes a
  // load that fails. Without it, that needs `check_write` to accept the old values again, even when memory has run out.

  using RawCopy = detail::KeeperCopy;
  /// False if the keeper has no such way. `copy` is empty or as this keeper left it, so what is the same may stay.
  [[nodiscard]] virtual bool copy_to(RawCopy& /*copy*/) const { return false; }
  /// Reserves what `copy_from` will need, and changes nothing that can be seen. `clear` must not give that back.
  virtual void make_room_for(const RawCopy& /*copy*/) {}
  virtual void copy_from(const RawCopy& /*copy*/) noexcept {}

  /// Gives back the memory that it can spare. Nothing that can be seen may change.
  virtual void shrink() {}

  /// Compares its side storage with all the entities that have the component, for `World::check_invariants`.
  [[nodiscard]] virtual Flaw audit(std::span<const Write> /*holders*/) const { return {}; }

  /// @cond
  // The engine's own, and no part of the interface.
  [[nodiscard]] virtual const detail::PagedMirror* paged_mirror() const noexcept { return nullptr; }
  /// @endcond

 private:
  Options options_;
};

}  // namespace tock
