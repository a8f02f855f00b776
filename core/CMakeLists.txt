tock_add_layer(tock_core
  src/bundle.cpp
  src/capture.cpp
  src/change_log.cpp
  src/checksum.cpp
  src/column.cpp
  src/despawn.cpp
  src/directory.cpp
  src/encode.cpp
  src/engine.cpp
  src/error.cpp
  src/event_queue.cpp
  src/hash.cpp
  src/image.cpp
  src/install.cpp
  src/invariants.cpp
  src/match.cpp
  src/memory.cpp
  src/plan.cpp
  src/random.cpp
  src/registry.cpp
  src/relink.cpp
  src/remove.cpp
  src/runtime_type.cpp
  src/sentinel.cpp
  src/snapshot.cpp
  src/sparse_set.cpp
  src/streams.cpp
  src/table.cpp
  src/type_table.cpp
  src/value_list.cpp
  src/world.cpp
  src/world_rules.cpp
  src/world_state.cpp
  src/write.cpp)

find_path(TOCK_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(tock_core SYSTEM PRIVATE ${TOCK_XXHASH_INCLUDE_DIR})
