#include "replay/contents.hpp"
#include "replay/delta.hpp"
#include "replay/frame_writer.hpp"
#include "replay/log_reader.hpp"
#include "state/capture.hpp"
#include "support/game.hpp"
#include "support/process.hpp"

#include <chrono>
#include <thread>

#if defined(__unix__)
#include <sys/resource.h>
#endif

namespace test {
namespace {

namespace inside = tock::detail;

/// Plays a log as far as it goes, and checks that it then stands on a true state. Returns what stopped it.
std::optional<tock::Error> play_to_damage(inside::ByteSource source, const std::vector<Hashes>& hashes,
                                          std::uint64_t& last) {
  const auto log = inside::LogReader::open(std::move(source));
  if (!log) return log.error();
  tock::Result<bool> moved = true;
  while (moved.value_or(false)) moved = (*log)->next();
  last = (*log)->head().tick;
  REQUIRE((*log)->contents()->checksum() == hashes.at(last).first);
  if (moved) return std::nullopt;
  REQUIRE(contains(moved.error().detail, "the last whole tick is " + std::to_string(last)));
  return moved.error();
}

TEST_CASE("a log that is cut or has a flipped bit plays to its last whole tick") {
  const Folder folder;
  Game game;
  const std::vector<Hashes> hashes = record(game, folder / "log", 5);
  const std::string bytes = read_file(folder / "log");
  std::uint64_t reached = 0;
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    std::uint64_t last = 0;
    REQUIRE(play_to_damage(inside::ByteSource{std::string_view{bytes}.substr(0, at)}, hashes, last).value().code ==
            ErrorCode::damaged_file);
    REQUIRE(last >= std::exchange(reached, last));
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << at % 8));
    REQUIRE(contains(play_to_damage(inside::ByteSource{flipped}, hashes, last).value().detail, "at offset"));
    REQUIRE(last == reached);
  }
  CHECK(reached == 5);
}

TEST_CASE("a foreign file, a newer format and another simulation version are refused by name") {
  const Folder folder;
  Game game;
  record(game, folder / "log", 2);
  const auto with_head_byte = [&](std::size_t offset) {
    std::string bytes = read_file(folder / "log");
    bytes[offset] = 77;
    inside::store_number(&bytes[16], tock::stable_hash(std::string_view{bytes}.substr(0, 16)));
    write_file(folder / "changed", bytes);
    return folder / "changed";
  };
  CHECK(contains(tock::Playback::open(with_head_byte(0)).error().detail, "at offset 0: this is no Tock log"));
  CHECK(contains(tock::Playback::open(with_head_byte(8)).error().detail, "at offset 8: its format is version 77"));
  CHECK(tock::Playback::open(with_head_byte(12))->seek(2));
  CHECK(contains(tock::verify_log(game.world, folder / "changed", [](World& /*world*/) {}).error().detail,
                 "simulation version 77"));
  CHECK(code_of(tock::load(game.world, folder / "log")) == ErrorCode::incompatible_file);
  CHECK(code_of(tock::Playback::open(folder / "")) == ErrorCode::io_failure);
}

TEST_CASE("a record with an unknown tag or flag is refused, and seeking a tick's commands passes over restores") {
  const Folder folder;
  Game game;
  tock::Recording recording = tock::Recording::to_file(game.world, folder / "log").value();
  game.tick();
  game.world.restore(game.world.snapshot().value()).value();
  recording.finish().value();
  const auto log = inside::LogReader::open(folder / "log").value();
  log->seek(1, true).value();
  CHECK(log->head().kind == inside::FrameKind::tick);

  std::string bytes = read_file(folder / "log");
  char* const head = &bytes[log->head().offset];
  head[GENERATE(0, 4)] ^= 8;
  inside::store_number(head + 56, tock::stable_hash({head, 56}));
  CHECK(contains(inside::LogReader::open(inside::ByteSource{bytes}).value()->next().error().detail, "no known kind"));
}

TEST_CASE("a length that promises more than is there is refused") {
  inside::Bytes delta(1, '\1');
  inside::put_key(delta, {inside::PartKind::ids});
  inside::put(delta, std::uint32_t{GENERATE(8U, 0x7fffffffU, 0xffffffffU)});
  inside::put(delta, std::uint32_t{GENERATE(100'000'000U, 0xffffffffU)});
  inside::Image image;
  CHECK_FALSE(inside::apply_delta(delta, image));
  for (const auto& [key, rows] : image) CHECK(rows.bytes.capacity() < 1000);
}

TEST_CASE("a save with true checksums and false contents is refused, or gives a sound world") {
  Game source;
  source.tick(8);
  Random random{11};
  int refused = 0;
  constexpr int rounds = 400;
  for (int round = 0; round < rounds; ++round) {
    inside::Moment moment;
    moment.kind = inside::FrameKind::save;
    inside::capture(inside::Engine::of(source.world), moment.image).value();
    inside::Bytes& bytes =
        std::next(moment.image.begin(), static_cast<std::ptrdiff_t>(random.below(moment.image.size())))->second.bytes;
    if (!bytes.empty()) bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
    inside::Bytes frame;
    if (!inside::FrameWriter{false, 0}.write(moment, frame)) continue;
    Game game;
    const Hashes before = hashes_of(game.world);
    if (tock::load_from_bytes(game.world, inside::encode_file_head(inside::FileKind::save) + frame)) {
      game.world.each([&](const ChildOf& link) { REQUIRE(game.world.alive(link.target)); }).value();
      game.world
          .each([&](Entity self, const tock::Children& children) {
            for (const Entity child : children) REQUIRE(tock::parent(game.world, child) == self);
          })
          .value();
    } else {
      ++refused;
      REQUIRE(hashes_of(game.world) == before);
    }
  }
  CHECK((refused > 20 && refused < rounds));
}

#if defined(__unix__)

std::uint64_t check_against_rerun(const std::string& path) {
  Game again;
  const tock::Comparison comparison = verified(again, path);
  CHECK_FALSE(comparison.difference);
  CHECK(contains(comparison.damage.value().detail, "the last whole tick is " + std::to_string(comparison.ticks)));
  return comparison.ticks;
}

TEST_CASE("a recording process that is killed leaves a usable log", "[fork]") {
  const Folder folder;
  Random random{5};
  for (int round = 0; round < 4; ++round) {
    const std::string path = folder / std::to_string(round);
    const pid_t child = in_child([&] {
      Game game;
      record(game, path, 100'000);
      return 0;
    });
    const std::uintmax_t enough = 5000 + random.below(40'000);
    for (std::error_code error;
         (std::filesystem::file_size(path, error) < enough || error) && waitpid(child, nullptr, WNOHANG) == 0;) {
      std::this_thread::sleep_for(std::chrono::microseconds{200});
    }
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    CHECK(check_against_rerun(path) > 0);
  }
}

TEST_CASE("a full disk reaches the caller, and leaves a usable log and the last save", "[fork]") {
  const Folder folder;
  write_file(folder / "save", "the last save");
  const pid_t child = in_child([&] {
    const rlimit limit{9000, 9000};
    if (std::signal(SIGXFSZ, SIG_IGN) == SIG_ERR || setrlimit(RLIMIT_FSIZE, &limit) != 0) return 3;
    Game game;
    tock::Recording recording = tock::Recording::to_file(game.world, folder / "log").value();
    game.tick(60);
    if (const auto finished = recording.finish(); finished || finished.error().code != ErrorCode::io_failure) return 1;
    Random random{1};
    game.world.spawn_many(9000, [&](std::size_t /*index*/) { return Armor{random.between(0, 1 << 30)}; }).value();
    return tock::save(game.world, folder / "save") ? 2 : 0;
  });
  int status = -1;
  waitpid(child, &status, 0);
  CHECK(status == 0);
  CHECK(check_against_rerun(folder / "log") > 0);
  CHECK(read_file(folder / "save") == "the last save");
  CHECK_FALSE(std::filesystem::exists(folder / "save.part"));
}

#endif

TEST_CASE("a record cannot make Zstandard take much memory, or be of another kind of frame") {
  using namespace std::string_literals;
  const auto unpack = [](const std::string& stored) {
    const std::string file = std::string(inside::FrameHead::size, '\0') + stored;
    inside::FrameHead head;
    head.stored_size = static_cast<std::uint32_t>(stored.size());
    head.plain_size = 1;
    head.payload_hash = tock::stable_hash(stored);
    head.offset = 0;
    inside::Bytes payload;
    const tock::Result<void> done = inside::FrameUnpacker{}.unpack(inside::ByteSource{file}, head, payload);
    return done ? payload : done.error().detail;
  };
  // The sixth byte gives the window, and one raw block follows.
  CHECK(unpack("\x28\xb5\x2f\xfd\x00\x68\x09\x00\x00!"s) == "!");
  CHECK(contains(unpack("\x28\xb5\x2f\xfd\x00\x70\x09\x00\x00!"s), "a window of more than 8 MiB"));
  CHECK(contains(unpack("\x27\xb5\x2f\xfd\x00\x70\x09\x00\x00!"s), "no Zstandard frame"));
}

}  // namespace
}  // namespace test
