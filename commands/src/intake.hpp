#pragma once

#include <tock/commands/command_buffer.hpp>

#include "engine.hpp"

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>

namespace tock::detail {

class Source;

struct PromiseState {
  enum class Status : std::uint32_t { open, kept, broken };

  struct Buffer : CommandBuffer {
    using CommandBuffer::CommandBuffer;
    using Commands::tape;
  };

  explicit PromiseState(World& world) : buffer{std::in_place, world} {}

  std::optional<Buffer> buffer;  ///< The world's thread drops it, so that its stream is free again at a fixed time.
  std::atomic<Status> status{Status::open};
};

/// What reaches a world from outside threads. Only the world's thread uses it.
class Intake {
 public:
  explicit Intake(Engine& engine) noexcept : engine_{&engine} {}
  Intake(const Intake&) = delete;
  Intake& operator=(const Intake&) = delete;
  ~Intake();

  [[nodiscard]] std::shared_ptr<Source> source(std::uint32_t number);
  void expect(std::uint64_t tick, std::shared_ptr<PromiseState> promise) {
    promises_.emplace(tick, std::move(promise));
  }
  [[nodiscard]] bool would_wait() const noexcept;

  /// Applies what is promised for this tick, and then what has been submitted. Returns whether there was any.
  bool apply_due(Applier& applier);

 private:
  Engine* engine_;
  std::map<std::uint32_t, std::shared_ptr<Source>> sources_;
  std::multimap<std::uint64_t, std::shared_ptr<PromiseState>> promises_;
};

}  // namespace tock::detail
