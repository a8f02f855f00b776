find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)
find_package(EnTT CONFIG QUIET)
find_package(flecs CONFIG QUIET)
find_package(TBB QUIET)

add_executable(tock_bench chart.cpp child_process.cpp floor.cpp footprint.cpp main.cpp results.cpp scaling.cpp state.cpp
  tock.cpp workloads.cpp ../tools/battle/battle.cpp)
target_include_directories(tock_bench PRIVATE ../tools)
tock_set_own_flags(tock_bench)
target_link_libraries(tock_bench PRIVATE tock::tock benchmark::benchmark Threads::Threads)
set_target_properties(tock_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin UNITY_BUILD OFF)
# Or a short loop's time would depend on where the linker happens to put it, for any contender.
target_compile_options(tock_bench PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-falign-loops=64>)
# The workloads index with int, as the loops of a game would.
target_compile_options(tock_bench PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-sign-conversion>)

if(EnTT_FOUND AND TBB_FOUND)
  target_sources(tock_bench PRIVATE entt.cpp)
  target_link_libraries(tock_bench PRIVATE EnTT::EnTT TBB::tbb)
  set(includes $<TARGET_PROPERTY:tock,INTERFACE_INCLUDE_DIRECTORIES> $<TARGET_PROPERTY:EnTT::EnTT,INTERFACE_INCLUDE_DIRECTORIES>)
  file(GENERATE OUTPUT includes.txt CONTENT "$<JOIN:${includes},\n>")
  target_compile_definitions(tock_bench PRIVATE TOCK_BENCH_ENTT=1 TOCK_BENCH_COMPILER="${CMAKE_CXX_COMPILER}"
    TOCK_BENCH_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs" TOCK_BENCH_INCLUDES="${CMAKE_CURRENT_BINARY_DIR}/includes.txt")
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # With all its workloads in one file, GCC would stop inlining EnTT's hot paths.
    set_source_files_properties(entt.cpp PROPERTIES
      COMPILE_OPTIONS "--param=inline-unit-growth=400;--param=large-function-growth=1000")
  endif()
else()
  message(STATUS "EnTT or oneTBB was not found, so tock_bench leaves EnTT out")
  target_compile_definitions(tock_bench PRIVATE TOCK_BENCH_ENTT=0)
endif()

target_compile_definitions(tock_bench PRIVATE TOCK_BENCH_FLECS=$<BOOL:${flecs_FOUND}>)
if(flecs_FOUND)
  target_sources(tock_bench PRIVATE flecs.cpp)
  target_link_libraries(tock_bench PRIVATE $<IF:$<TARGET_EXISTS:flecs::flecs_static>,flecs::flecs_static,flecs::flecs>)
else()
  message(STATUS "flecs was not found, so tock_bench leaves it out")
endif()
