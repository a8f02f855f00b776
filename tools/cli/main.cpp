#include "subcommands.hpp"

#include <exception>
#include <iostream>
#include <new>

int main(int argc, char** argv) {
  try {
    std::ios::sync_with_stdio(false);
    const int status = tock::program::run(argc, argv);
    if (std::cout.flush()) return status;
    std::cerr << "tock: the output could not be written\n";
  } catch (const std::bad_alloc&) {
    std::cerr << "tock: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "tock: " << error.what() << '\n';
  }
  return tock::program::unusable;
}
