#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

// Each subcommand prints to the standard streams and returns the exit status.
namespace tock::program {

inline constexpr int success = 0;
inline constexpr int unusable = 2;

struct ApplyOptions {
  std::string file;
  bool json = false;
};

int apply(const ApplyOptions& options);

struct DemoOptions {
  std::uint32_t entities = 100'000;
  std::uint64_t ticks = 300;
  std::size_t threads = 0;  ///< Zero is one for each core.
  std::uint64_t seed = 1;
  bool json = false;
};

int demo(const DemoOptions& options);

}  // namespace tock::program
