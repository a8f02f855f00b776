find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(tock_battle STATIC battle/battle.cpp)
target_link_libraries(tock_battle PUBLIC tock::tock)

add_library(tock_script STATIC
  script/json.cpp
  script/line_reader.cpp
  script/result.cpp
  script/schema.cpp
  script/script.cpp
  script/values.cpp)
target_link_libraries(tock_script PUBLIC tock::tock fmt::fmt nlohmann_json::nlohmann_json)

add_executable(tock_program
  program/apply.cpp
  program/demo.cpp
  program/inspect.cpp
  program/log_walk.cpp
  program/main.cpp
  program/progress.cpp
  program/replay.cpp
  program/report.cpp
  program/why.cpp)
# The subcommands for logs use the library's own reader.
target_include_directories(tock_program PRIVATE ../core/src ../commands/src)
target_link_libraries(tock_program PRIVATE tock_battle tock_script CLI11::CLI11)
# Optimising CLI11 takes longer than it could ever save.
set_source_files_properties(program/main.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
set_target_properties(tock_program PROPERTIES OUTPUT_NAME tock RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

foreach(target tock_battle tock_script tock_program)
  tock_set_own_flags(${target})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
