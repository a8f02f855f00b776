# A user's project, which check.cmake builds against an installed Tock.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

find_package(tock REQUIRED)
foreach(example quickstart inventory host_engine replay lockstep presentation)
  add_executable(${example} ../../docs/examples/${example}.cpp)
  target_link_libraries(${example} PRIVATE tock::tock)
endforeach()
