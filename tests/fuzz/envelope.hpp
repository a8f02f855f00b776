#pragma once

#include <string>
#include <string_view>

// No mutation would get past a file's checksums, compression and state hashes. So a fuzzer's input is a file without
// them: its format version in one byte, and for each record or notice its kind and flags in one byte, and its plain
// payload after its length. Any other first byte means that the input is the file itself.
namespace test::fuzz {

/// The file that an input stands for.
[[nodiscard]] std::string seal(std::string_view input, bool as_save);

/// The input that stands for a sound file.
[[nodiscard]] std::string unseal(std::string_view file);

}  // namespace test::fuzz
