tock_add_layer(tock_commands
  src/apply/applier.cpp
  src/apply/group.cpp
  src/apply/rejection_handler.cpp
  src/buffers/arena.cpp
  src/buffers/buffer_streams.cpp
  src/buffers/command_buffer.cpp
  src/buffers/commands.cpp
  src/buffers/ids.cpp
  src/buffers/intake.cpp
  src/buffers/source.cpp
  src/buffers/tape.cpp
  src/executors/executor.cpp
  src/executors/parallel_checksum.cpp
  src/executors/shuffled_jobs.cpp
  src/executors/thread_pool.cpp
  src/lockstep/checksum_ledger.cpp
  src/lockstep/lockstep.cpp
  src/lockstep/roster.cpp
  src/replay/chronicle.cpp
  src/replay/compare_logs.cpp
  src/replay/contents.cpp
  src/replay/decoder.cpp
  src/replay/delta.cpp
  src/replay/determinism.cpp
  src/replay/entry.cpp
  src/replay/explain.cpp
  src/replay/file.cpp
  src/replay/frame.cpp
  src/replay/frame_writer.cpp
  src/replay/input_replay.cpp
  src/replay/layout.cpp
  src/replay/limits.cpp
  src/replay/load_entities.cpp
  src/replay/load_systems.cpp
  src/replay/loader.cpp
  src/replay/log_reader.cpp
  src/replay/log_sink.cpp
  src/replay/narrow.cpp
  src/replay/playback.cpp
  src/replay/recording.cpp
  src/replay/save.cpp
  src/replay/saved_value.cpp
  src/replay/type_map.cpp
  src/replay/value_checks.cpp
  src/replay/verify.cpp
  src/schedule/bound_system.cpp
  src/schedule/channel.cpp
  src/schedule/chrome_trace.cpp
  src/schedule/dependencies.cpp
  src/schedule/fixed_step.cpp
  src/schedule/graphviz.cpp
  src/schedule/lane_cut.cpp
  src/schedule/misuse_checks.cpp
  src/schedule/order_graph.cpp
  src/schedule/parallel.cpp
  src/schedule/schedule.cpp
  src/schedule/stage_runner.cpp
  src/schedule/system_order.cpp
  src/schedule/tick.cpp
  src/schedule/tick_plan.cpp)

# Only this layer sees the engine. relations/ makes do with the public headers, as a user's library would.
target_include_directories(tock_commands PRIVATE src ${PROJECT_SOURCE_DIR}/core/src)

tock_use_headers(tock_commands concurrentqueue concurrentqueue.h libconcurrentqueue-dev
  concurrentqueue concurrentqueue/moodycamel moodycamel)

find_package(Threads REQUIRED)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
find_package(TockZstd REQUIRED)
set(libraries Threads::Threads TockZstd::zstd)
target_compile_definitions(tock_commands PRIVATE TOCK_WITH_TBB=$<BOOL:${TOCK_WITH_TBB}>)
if(TOCK_WITH_TBB)
  # A game may have brought its own.
  if(NOT TARGET TBB::tbb)
    find_package(TBB 2021 CONFIG QUIET)
  endif()
  if(NOT TARGET TBB::tbb)
    message(FATAL_ERROR "Tock needs oneTBB 2021 or later. On Debian it is libtbb-dev. Or set TOCK_WITH_TBB to OFF.")
  endif()
  list(APPEND libraries TBB::tbb)
  target_sources(tock_commands PRIVATE src/executors/tbb_jobs.cpp)
endif()
target_link_libraries(tock_commands PRIVATE ${libraries})
target_link_libraries(tock PRIVATE ${libraries})
