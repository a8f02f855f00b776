#include <tock/commands/recording.hpp>

#include "core_support.hpp"
#include "log_recorder.hpp"
#include "log_sink.hpp"
#include "save/value_checks.hpp"

#include <algorithm>
#include <cstdio>
#include <utility>

namespace tock {

class detail::LogWriter final : public LogRecorder {
 public:
  LogWriter(Engine& engine, bool inputs_only) : LogRecorder{engine, inputs_only} {}

  ~LogWriter() override {
    end();
    if (failure && !failure_was_told_)
      ignore_exceptions([this] { print_line("the log is incomplete: " + failure->detail); });
  }

  /// `open` gives the file, if there is one. It is called only if the world can be recorded, so that a refusal destroys
  /// no older log.
  template <class Open>
  Result<void> start(FrameWriter writer, std::uint32_t kept_ticks, const Open& open) {
    failure_was_told_ = true;
    PendingFrame first;
    fill_loadable(first, FrameKind::start);
    if (failure) return *failure;
    Result<std::optional<OutputFile>> file = open();
    if (!file) return std::move(file).error();
    sink_.emplace(std::move(writer), std::move(*file), kept_ticks);
    sink_->next_frame() = std::move(first);
    sink_->submit();
    Result<void> written = sink_->flush();
    failure_was_told_ = !written;
    return written;
  }

  Result<void> finish() {
    if (engine() != nullptr && !engine()->between_ticks()) return not_between_ticks();
    end();
    failure_was_told_ = true;
    return failure ? Result<void>{*failure} : Result<void>{};
  }

  Result<void> write(const std::string& path) { return sink_->write_kept(path); }

 private:
  void tick_ended() noexcept override { add(FrameKind::tick); }
  void restored(bool from_snapshot) noexcept override { add(FrameKind::restore, from_snapshot); }
  void world_ends() noexcept override { end(); }

  std::optional<Error> take_failure() override {
    return failure && !std::exchange(failure_was_told_, true) ? failure : std::nullopt;
  }

  void fill_loadable(PendingFrame& pending, FrameKind kind) {
    fill(pending, kind);
    if (failure) return;
    if (Result<void> loadable = check_defaults(*engine()); !loadable) failure = std::move(loadable).error();
  }

  void add(FrameKind kind, bool from_snapshot = false) noexcept {
    attempt([&] {
      PendingFrame& pending = sink_->next_frame();
      pending.from_snapshot = from_snapshot;
      failure = sink_->failure();
      if (!failure) fill_loadable(pending, kind);
      if (!failure) sink_->submit();
    });
  }

  void end() noexcept {
    if (engine() == nullptr || !sink_) return;
    // In the middle of a tick there is no whole state, and the log reads as cut short.
    if (engine()->between_ticks()) add(FrameKind::stop);
    detach();
    // The ticks before a failure must be in the file too.
    if (failure) ignore_exceptions([this] { static_cast<void>(sink_->close()); });
    attempt([this] {
      if (Result<void> closed = sink_->close(); !closed) failure = std::move(closed).error();
    });
  }

  std::optional<LogSink> sink_;
  bool failure_was_told_ = false;
};

namespace {

template <class Open>
Result<std::unique_ptr<detail::LogWriter>> start_log(World& world, const RecordOptions& options,
                                                     std::uint32_t kept_ticks, const Open& open) {
  detail::Engine& engine = detail::Engine::of(world);
  if (Result<void> free = detail::LogRecorder::check(engine); !free) return std::move(free).error();
  if (options.key_interval == 0)
    return Error{.code = ErrorCode::invalid_argument, .detail = "the key interval must be at least one tick"};
  // A flight recorder needs key frames to start from, even if it keeps only inputs.
  const std::uint32_t interval =
      kept_ticks != 0 ? std::min(options.key_interval, kept_ticks) : (options.inputs_only ? 0 : options.key_interval);
  auto writer = std::make_unique<detail::LogWriter>(engine, options.inputs_only);
  if (Result<void> started = writer->start({options.inputs_only, interval}, kept_ticks, open); !started)
    return std::move(started).error();
  return writer;
}

}  // namespace

Result<Recording> Recording::to_file(World& world, const std::string& path, const RecordOptions& options) {
  using namespace detail;
  auto started = start_log(world, options, 0, [&]() -> Result<std::optional<OutputFile>> {
    Result<OutputFile> file = OutputFile::create(path);
    const Result<void> begun = file ? file->write(encode_file_head(FileKind::log)) : file.error();
    if (!begun) return begun.error();
    return std::optional{std::move(*file)};
  });
  if (!started) return std::move(started).error();
  return Recording{std::move(*started)};
}

Result<Recording> Recording::in_memory(World& world, std::uint32_t ticks, const RecordOptions& options) {
  if (ticks == 0)
    return Error{.code = ErrorCode::invalid_argument, .detail = "a flight recorder keeps at least one tick"};
  auto started = start_log(world, options, ticks, [] { return std::optional<detail::OutputFile>{}; });
  if (!started) return std::move(started).error();
  return Recording{std::move(*started)};
}

Recording::Recording(std::unique_ptr<detail::LogWriter> writer) noexcept : writer_{std::move(writer)} {}
Recording::Recording(Recording&& other) noexcept = default;
Recording& Recording::operator=(Recording&& other) noexcept = default;
Recording::~Recording() = default;

Result<void> Recording::write(const std::string& path) { return writer_->write(path); }
Result<void> Recording::finish() { return writer_->finish(); }

}  // namespace tock
