#pragma once

#include <iostream>
#include <sstream>
#include <string>

namespace test {

/// Takes in what the standard streams are given during its life.
class CapturedOutput {
 public:
  CapturedOutput() : out_{std::cout.rdbuf(&sink_)}, err_{std::cerr.rdbuf(&sink_)} {}
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;
  ~CapturedOutput() { release(); }

  /// Also ends the capture, so that a test can report its failures.
  [[nodiscard]] std::string text() const { return release(), sink_.str(); }

 private:
  void release() const {
    std::cout.rdbuf(out_);
    std::cerr.rdbuf(err_);
  }

  std::stringbuf sink_;
  std::streambuf* out_;
  std::streambuf* err_;
};

}  // namespace test
