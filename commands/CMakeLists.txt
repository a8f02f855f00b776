tock_add_public_headers(${CMAKE_CURRENT_SOURCE_DIR}/include)

set(sources
  src/applier.cpp
  src/arena.cpp
  src/command_buffer.cpp
  src/commands.cpp
  src/executor.cpp
  src/ids.cpp
  src/rejection_handler.cpp
  src/schedule.cpp
  src/system_order.cpp
  src/tape.cpp
  src/thread_pool.cpp
  src/tick_plan.cpp)

find_package(Threads REQUIRED)
target_link_libraries(tock PRIVATE Threads::Threads)
if(TOCK_WITH_TBB)
  find_package(TBB 2021 REQUIRED)
  target_link_libraries(tock PRIVATE TBB::tbb)
  list(APPEND sources src/tbb_jobs.cpp)
endif()

target_sources(tock PRIVATE ${sources})
# Only this layer sees the engine. relations/ makes do with the public headers, as a user's library would.
set_source_files_properties(${sources} TARGET_DIRECTORY tock PROPERTIES
  INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/core/src
  COMPILE_DEFINITIONS TOCK_WITH_TBB=$<BOOL:${TOCK_WITH_TBB}>)
