// The code of docs/extending.md: a keeper that lets one unit stand on each tile, and none on a wall.
#include <tock/tock.hpp>

#include <algorithm>
#include <array>
#include <cstdio>

struct Tile {
  std::uint8_t index;
  using mutate_token = tock::Nobody;  // or the keeper would miss changes
};
TOCK_COMPONENT(Tile, index);

class Board final : public tock::Keeper {
 public:
  static constexpr std::string_view kind = "game.board";
  Board() : Keeper{{.kind = kind}} {}

  Verdict check_write(const Write& write) override {
    const tock::Cell holder = holders_[index_of(write)];
    const bool is_free = !walls_[index_of(write)] && (holder == tock::Cell::none || holder == write.cell);
    return {.rejected = !is_free, .code = tock::ErrorCode::already_present};
  }
  void link(const Write& write) noexcept override {
    unlink({&write.cell, 1});
    holders_[index_of(write)] = write.cell;
  }
  void unlink(std::span<const tock::Cell> cells) noexcept override {
    for (const tock::Cell cell : cells) std::ranges::replace(holders_, cell, tock::Cell::none);
  }
  void forget(std::span<const tock::Cell> doomed) noexcept override { unlink(doomed); }
  void clear() noexcept override {
    holders_ = {};
    walls_ = {};
  }

  // The holders follow from the components. The walls do not, so they are saved.
  std::string save() const override { return {walls_.begin(), walls_.end()}; }
  bool load(std::string_view saved) override {
    if (saved.size() == walls_.size()) std::ranges::copy(saved, walls_.begin());
    return saved.size() == walls_.size();
  }

  bool build_wall(std::uint8_t index) { return holders_[index] == tock::Cell::none && !std::exchange(walls_[index], true); }

 private:
  static std::size_t index_of(const Write& write) { return static_cast<const Tile*>(write.value)->index; }

  std::array<tock::Cell, 256> holders_{};
  std::array<bool, 256> walls_{};
};

struct BuildWall {
  static constexpr std::string_view name = "game.build_wall";
  std::uint8_t index;
  tock::Result<void> apply(tock::World& world, tock::Entity /*builder*/) const {
    if (tock::edit_keeper<Board>(world, tock::type_of<Tile>)->build_wall(index)) return {};
    return tock::Error{.code = tock::ErrorCode::already_present};
  }
};

int main() {
  tock::World world;
  tock::add_keeper(world, tock::type_of<Tile>, std::make_unique<Board>()).value();
  const tock::Entity knight = world.spawn(Tile{1}).value();
  const tock::Snapshot before = world.snapshot().value();

  tock::CommandBuffer buffer{world};
  buffer.spawn(Tile{1});  // rejected
  buffer.run(knight, BuildWall{2});
  buffer.insert(knight, Tile{2});  // rejected
  buffer.insert(knight, Tile{3});
  buffer.spawn(Tile{1});
  const tock::TickReport report = buffer.apply(world);
  std::printf("%zu rejected, %zu units\n", report.rejected().size(), world.size());

  world.restore(before).value();
  std::puts(world.insert(knight, Tile{2}) ? "the restore took the wall away" : "the wall is still there");
}
