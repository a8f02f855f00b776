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

add_library(tock_stress STATIC
  stress/allocation_fault.cpp
  stress/as_script.cpp
  stress/bystanders.cpp
  stress/cast.cpp
  stress/catalogue.cpp
  stress/describe.cpp
  stress/exceptions.cpp
  stress/files.cpp
  stress/game.cpp
  stress/generate.cpp
  stress/isolate.cpp
  stress/model.cpp
  stress/outsiders.cpp
  stress/shrink.cpp
  stress/trial.cpp
  stress/workload.cpp)
# It reaches into the engine to turn batching off.
target_include_directories(tock_stress PRIVATE ../core/src)
target_link_libraries(tock_stress PUBLIC tock::tock PRIVATE fmt::fmt)
set_target_properties(tock_stress PROPERTIES UNITY_BUILD ON)
# GCC remarks on an over-aligned component that is passed by value.
target_compile_options(tock_stress PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)

add_library(tock_subcommands STATIC
  program/apply.cpp
  program/demo.cpp
  program/inspect.cpp
  program/log_walk.cpp
  program/progress.cpp
  program/replay.cpp
  program/report.cpp
  program/stress.cpp
  program/why.cpp)
# The subcommands for logs use the library's own reader.
target_include_directories(tock_subcommands PRIVATE ../core/src ../commands/src)
target_link_libraries(tock_subcommands PUBLIC tock_battle tock_script tock_stress)

add_executable(tock_program program/main.cpp program/operator_new.cpp)
target_link_libraries(tock_program PRIVATE tock_subcommands CLI11::CLI11)
# Optimising CLI11 takes longer than it could ever save.
set_source_files_properties(program/main.cpp PROPERTIES COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
set_target_properties(tock_program PROPERTIES OUTPUT_NAME tock RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

foreach(target tock_battle tock_script tock_stress tock_subcommands tock_program)
  tock_set_own_flags(${target})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
