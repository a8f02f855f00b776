# All three are used as headers alone, so the same copies serve any compiler and target.
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

add_library(tock_battle STATIC)
tock_add_battle(tock_battle)
target_link_libraries(tock_battle PUBLIC tock::tock PRIVATE tock::strict_fp)

# For tools/test-platforms. It has only the flags that a game gets.
add_executable(tock_rotation EXCLUDE_FROM_ALL rotation/main.cpp)
target_link_libraries(tock_rotation PRIVATE tock::tock tock::strict_fp)
set_target_properties(tock_rotation PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin CXX_EXTENSIONS OFF)

add_library(tock_script STATIC
  script/json.cpp
  script/line_reader.cpp
  script/result.cpp
  script/schema.cpp
  script/script.cpp
  script/values.cpp)
target_include_directories(tock_script PRIVATE ../core/internal)
set_target_properties(tock_script PROPERTIES UNITY_BUILD ON)
target_link_libraries(tock_script PUBLIC tock::tock fmt::fmt-header-only nlohmann_json::nlohmann_json)

add_library(tock_stress STATIC
  stress/allocation_fault.cpp
  stress/as_script.cpp
  stress/audited_log.cpp
  stress/bystanders.cpp
  stress/cast.cpp
  stress/catalogue.cpp
  stress/describe.cpp
  stress/exceptions.cpp
  stress/files.cpp
  stress/game.cpp
  stress/generate.cpp
  stress/isolate.cpp
  stress/logs.cpp
  stress/model.cpp
  stress/onlooker.cpp
  stress/outsiders.cpp
  stress/row_order.cpp
  stress/shrink.cpp
  stress/trial.cpp
  stress/quiet_world.cpp
  stress/small_changes.cpp
  stress/twins.cpp
  stress/workload.cpp)
# It reaches into the engine to turn batching off, and to lower the limits for threads.
target_include_directories(tock_stress PUBLIC ../core/internal PRIVATE ../commands/src)
target_link_libraries(tock_stress PUBLIC tock::tock PRIVATE tock::strict_fp fmt::fmt-header-only)
set_target_properties(tock_stress PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# GCC remarks on an over-aligned component that is passed by value.
target_compile_options(tock_stress PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)

add_library(tock_subcommands STATIC
  cli/apply.cpp
  cli/demo.cpp
  cli/inspect.cpp
  cli/log_walk.cpp
  cli/multiplayer.cpp
  cli/progress.cpp
  cli/replay.cpp
  cli/report.cpp
  cli/serve.cpp
  cli/stress.cpp
  cli/view.cpp
  cli/why.cpp)
# Most of each file's time would go on the JSON library.
set_target_properties(tock_subcommands PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
target_link_libraries(tock_subcommands PUBLIC tock_battle tock_script tock_stress)
if(TARGET tock_inspector)
  target_link_libraries(tock_subcommands PUBLIC tock_inspector)
else()
  target_sources(tock_subcommands PRIVATE $<TARGET_OBJECTS:tock_viewer> $<TARGET_OBJECTS:tock_page>)
endif()
target_compile_definitions(tock_subcommands PRIVATE TOCK_WITH_INSPECTOR=$<TARGET_EXISTS:tock_inspector>)

if(TOCK_WITH_ENET)
  find_path(TOCK_ENET_INCLUDE_DIR enet/enet.h)
  find_library(TOCK_ENET_LIBRARY enet)
endif()
if(TOCK_WITH_ENET AND TOCK_ENET_INCLUDE_DIR AND TOCK_ENET_LIBRARY)
  add_library(tock_net STATIC battle/net/guest.cpp battle/net/host.cpp battle/net/link.cpp battle/net/match.cpp battle/net/message.cpp)
  tock_set_own_flags(tock_net)
  tock_optimise_lightly(tock_net)
  set_target_properties(tock_net PROPERTIES UNITY_BUILD ON)
  target_include_directories(tock_net PRIVATE ../core/internal)
  target_include_directories(tock_net SYSTEM PRIVATE ${TOCK_ENET_INCLUDE_DIR})
  target_link_libraries(tock_net PUBLIC tock_battle PRIVATE fmt::fmt-header-only ${TOCK_ENET_LIBRARY} $<$<PLATFORM_ID:Windows>:ws2_32 winmm>)
  target_link_libraries(tock_subcommands PUBLIC tock_net)
elseif(TOCK_WITH_ENET)
  message(STATUS "ENet was not found, so tock demo cannot host or join")
endif()
target_compile_definitions(tock_subcommands PRIVATE TOCK_WITH_ENET=$<TARGET_EXISTS:tock_net>)

add_executable(tock_program cli/arguments.cpp cli/main.cpp cli/operator_new.cpp)
target_link_libraries(tock_program PRIVATE tock_subcommands CLI11::CLI11)
target_link_options(tock_program PRIVATE $<$<BOOL:${MINGW}>:-municode>)
# GCC warns of a mismatch where it can inline the replaced `operator delete`.
set_source_files_properties(cli/operator_new.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(tock_program PROPERTIES OUTPUT_NAME tock RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

foreach(target tock_battle tock_script tock_stress tock_subcommands tock_program)
  tock_set_own_flags(${target})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()
foreach(target tock_script tock_stress tock_subcommands tock_program)
  tock_optimise_lightly(${target})
endforeach()
