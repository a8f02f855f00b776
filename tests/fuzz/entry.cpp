// libFuzzer's entry points, for the target that TOCK_FUZZ_TARGET names.
#include "targets.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer names them.

/// Writes the seeds into the corpus, if the last argument is one.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  int number = 0;
  for (const std::string& seed : test::fuzz::TOCK_FUZZ_TARGET.seeds())
    std::ofstream{corpus / ("seed-" + std::to_string(++number)), std::ios::binary} << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  test::fuzz::TOCK_FUZZ_TARGET.read({reinterpret_cast<const char*>(data), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
