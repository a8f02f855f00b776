#pragma once

#include "support/game.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <regex>
#include <thread>

namespace test {

/// Only against a hang: no test depends on how long anything takes.
inline constexpr std::chrono::seconds longest_wait{120};

template <class Condition>
bool eventually(const Condition& condition) {
  const auto end = std::chrono::steady_clock::now() + longest_wait;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

/// The `tock` program in a process of its own, which works in the folder and goes with this.
class Program {
 public:
  Program(const Folder& folder, const std::string& name, Lines arguments)
      : out_{folder / (name + ".out")}, err_{folder / (name + ".err")} {
    arguments.insert(arguments.begin(), TOCK_PROGRAM);
    std::vector<char*> words(arguments.size() + 1);
    std::ranges::transform(arguments, words.begin(), [](std::string& word) { return word.data(); });
    const std::string directory = folder / ".";
    id_ = fork();
    if (id_ == 0) {
      if (chdir(directory.c_str()) == 0 && dup2(creat(out_.c_str(), 0600), 1) == 1 &&
          dup2(creat(err_.c_str(), 0600), 2) == 2)
        execv(words[0], words.data());
      _exit(127);
    }
    REQUIRE(id_ > 0);
  }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  ~Program() {
    if (!has_ended() && kill(id_, SIGKILL) == 0) waitpid(id_, nullptr, 0);
  }

  [[nodiscard]] bool has_ended() {
    if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) == id_)
      status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return status_.has_value();
  }

  int status() {
    REQUIRE(eventually([this] { return has_ended(); }));
    UNSCOPED_INFO(errors());
    return *status_;
  }

  void signal(int number) const { REQUIRE(kill(id_, number) == 0); }

  [[nodiscard]] std::string errors() const { return read_file(err_); }

  /// What it printed with `--json`.
  nlohmann::json result() {
    status();
    return nlohmann::json::parse(read_file(out_));
  }

  /// Waits for the pattern on its standard error, and returns the first group.
  std::string says(const std::string& pattern) {
    const std::regex wanted{pattern};
    eventually([&] { return has_ended() || std::regex_search(errors(), wanted); });
    const std::string text = errors();
    std::smatch found;
    INFO("looked for " << pattern << " in\n" << text);
    REQUIRE(std::regex_search(text, found, wanted));
    return found[1];
  }

 private:
  std::string out_;
  std::string err_;
  pid_t id_;
  std::optional<int> status_;
};

/// A small battle on a free port of the loopback interface.
struct HostProgram : Program {
  HostProgram(const Folder& folder, const Lines& more)
      : Program{folder, "host", with({"demo", "--host", "0", "--entities", "300", "--json"}, more)} {}

  static Lines with(Lines words, const Lines& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::uint16_t port = static_cast<std::uint16_t>(std::stoi(says(R"(listening on 127\.0\.0\.1:(\d+),)")));
};

struct GuestProgram : Program {
  GuestProgram(const Folder& folder, const std::string& name, std::uint16_t port, const Lines& more = {})
      : Program{folder, name,
                HostProgram::with({"demo", "--join", "127.0.0.1:" + std::to_string(port), "--json"}, more)} {}
};

}  // namespace test
