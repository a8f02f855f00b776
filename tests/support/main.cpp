// Catch2 3 has a library for this.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
