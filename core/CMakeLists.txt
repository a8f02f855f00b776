tock_add_layer(tock_core
  src/engine.cpp
  src/error.cpp
  src/match.cpp
  src/primitives/bulk_spawn.cpp
  src/primitives/bundle.cpp
  src/primitives/despawn.cpp
  src/primitives/plan.cpp
  src/primitives/remove.cpp
  src/primitives/write.cpp
  src/random.cpp
  src/state/capture.cpp
  src/state/checksum.cpp
  src/state/encode.cpp
  src/state/hash.cpp
  src/state/image.cpp
  src/state/install.cpp
  src/state/invariants.cpp
  src/state/relink.cpp
  src/state/sentinel.cpp
  src/state/snapshot.cpp
  src/state/world_state.cpp
  src/storage/change_log.cpp
  src/storage/column.cpp
  src/storage/directory.cpp
  src/storage/event_queue.cpp
  src/storage/memory.cpp
  src/storage/registry.cpp
  src/storage/runtime_type.cpp
  src/storage/sparse_set.cpp
  src/storage/streams.cpp
  src/storage/table.cpp
  src/storage/type_table.cpp
  src/storage/value_list.cpp
  src/world.cpp
  src/world_rules.cpp)

target_include_directories(tock_core PRIVATE src)

find_path(TOCK_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(tock_core SYSTEM PRIVATE ${TOCK_XXHASH_INCLUDE_DIR})
