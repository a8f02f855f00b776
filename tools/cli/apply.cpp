#include "script/mistake.hpp"
#include "script/result.hpp"
#include "subcommands.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <system_error>

namespace tock::program {

namespace {

std::error_code open(const std::string& path, std::ifstream& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return std::make_error_code(std::errc::is_a_directory);
  file.open(path, std::ios::binary);
  return file ? std::error_code{} : std::error_code{errno, std::generic_category()};
}

}  // namespace

int apply(const ApplyOptions& options) {
  const std::string shown = script::printable(options.file);
  const bool from_standard_input = options.file == "-";
  std::ifstream file;
  if (const std::error_code error = from_standard_input ? std::error_code{} : open(options.file, file)) {
    std::cerr << shown << ": cannot be opened: " << error.message() << '\n';
    return unusable;
  }
  try {
    const script::Script script{from_standard_input ? std::cin : file};
    if (options.json) {
      std::cout << script::result_of(script) << '\n';
    } else {
      script::print_tree(script, std::cout);
    }
    return success;
  } catch (const script::Mistake& mistake) {
    std::cerr << shown << ':' << mistake.line() << ": " << mistake.what() << '\n';
    return unusable;
  }
}

}  // namespace tock::program
