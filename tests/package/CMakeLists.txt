# A user's project, which check.cmake builds against an installed Tock.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(tock REQUIRED)
add_executable(quickstart ../../docs/examples/quickstart.cpp)
target_link_libraries(quickstart PRIVATE tock::tock)
