find_path(TOCK_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

tock_add_public_headers(${CMAKE_CURRENT_SOURCE_DIR}/include)
target_include_directories(tock SYSTEM PRIVATE ${TOCK_XXHASH_INCLUDE_DIR})
target_sources(tock PRIVATE
  src/bundle.cpp
  src/checksum.cpp
  src/column.cpp
  src/despawn.cpp
  src/directory.cpp
  src/encode.cpp
  src/engine.cpp
  src/error.cpp
  src/iterate.cpp
  src/plan.cpp
  src/registry.cpp
  src/remove.cpp
  src/runtime_type.cpp
  src/streams.cpp
  src/table.cpp
  src/type_table.cpp
  src/world.cpp
  src/world_rules.cpp
  src/write.cpp)
