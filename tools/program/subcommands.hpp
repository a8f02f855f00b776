#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

// Each subcommand prints to the standard streams and returns the exit status.
namespace tock::program {

inline constexpr int success = 0;
inline constexpr int differs_or_damaged = 1;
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
  std::optional<std::string> record;
  bool inputs_only = false;
  std::optional<std::string> verify;
  bool json = false;
};

int demo(const DemoOptions& options);

struct LogOptions {
  std::string file;
  std::string other_file;
  std::optional<std::uint64_t> tick;
  std::string entity;
  bool json = false;
};

int replay(const LogOptions& options);
int inspect(const LogOptions& options);
int diff(const LogOptions& options);
int why(const LogOptions& options);

}  // namespace tock::program
