#pragma once

#include <tock/core/detail/box.hpp>
#include <tock/core/function_ref.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>

namespace tock::detail {

/// One call of a `BackgroundWork`'s function.
class Job {
 public:
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  virtual void run() = 0;

 private:
  friend class JobCache;

  enum class Progress : std::uint8_t { waiting, running, finished };

  Progress status_ = Progress::waiting;
  std::exception_ptr exception_;
};

/// Runs jobs on threads of its own, and keeps them by world and key for a while. Any thread may call it.
class JobCache {
 public:
  explicit JobCache(std::size_t threads);
  JobCache(const JobCache&) = delete;
  JobCache& operator=(const JobCache&) = delete;
  ~JobCache();

  /// The job of this key. If there is none, `make` fills in a new one.
  [[nodiscard]] std::shared_ptr<Job> want(const void* world, std::string key, std::uint64_t due,
                                          FunctionRef<std::shared_ptr<Job>&> make);
  /// Gives the threads the jobs that the world has wanted since the last call, and forgets old ones.
  void start_wanted(const void* world, std::uint64_t tick);
  /// Waits for the job, or runs it if no thread has. It rethrows what the job threw, and then the job can run again.
  void finish(Job& job);
  [[nodiscard]] bool would_wait(const void* world, std::uint64_t tick) const;

 private:
  struct Shared;

  void work() noexcept;

  Box<Shared> shared_;
};

}  // namespace tock::detail
