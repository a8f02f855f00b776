find_package(benchmark REQUIRED)
find_package(Threads REQUIRED)
find_package(EnTT CONFIG QUIET)
find_package(TBB QUIET)

add_executable(tock_bench floor.cpp main.cpp state.cpp tock.cpp ../tools/battle/battle.cpp)
target_include_directories(tock_bench PRIVATE ../tools)
tock_set_own_flags(tock_bench)
target_link_libraries(tock_bench PRIVATE tock::tock benchmark::benchmark Threads::Threads)
set_target_properties(tock_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin UNITY_BUILD OFF)
# The workloads index with int, as the loops of a game would.
target_compile_options(tock_bench PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-sign-conversion>)

if(EnTT_FOUND AND TBB_FOUND)
  target_sources(tock_bench PRIVATE entt.cpp)
  target_link_libraries(tock_bench PRIVATE EnTT::EnTT TBB::tbb)
  target_compile_definitions(tock_bench PRIVATE TOCK_BENCH_ENTT=1)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # With all its workloads in one file, GCC would stop inlining EnTT's hot paths.
    set_source_files_properties(entt.cpp PROPERTIES
      COMPILE_OPTIONS "--param=inline-unit-growth=400;--param=large-function-growth=1000")
  endif()
else()
  message(STATUS "EnTT or oneTBB was not found, so tock_bench compares Tock with the floor alone")
  target_compile_definitions(tock_bench PRIVATE TOCK_BENCH_ENTT=0)
endif()
