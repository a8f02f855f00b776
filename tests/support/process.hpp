#pragma once

#include "catch.hpp"

#if defined(__unix__)

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace test {

/// Runs `work` in a process of its own, whose exit status is what that returns.
template <class Work>
pid_t in_child(const Work& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work());
  REQUIRE(child > 0);
  return child;
}

template <class Work>
bool aborts(const Work& work) {
  constexpr int aborted = 42;
  const pid_t child = in_child([&] {
    static_cast<void>(std::signal(SIGABRT, [](int /*signal*/) { _exit(aborted); }));
    work();
    return 0;
  });
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) && WEXITSTATUS(status) == aborted;
}

}  // namespace test

#endif
