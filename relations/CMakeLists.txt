tock_add_public_headers(${CMAKE_CURRENT_SOURCE_DIR}/include)
target_sources(tock PRIVATE
  src/clone.cpp
  src/index.cpp
  src/operations.cpp
  src/parent_first.cpp
  src/relation.cpp
  src/relation_keeper.cpp
  src/reparent_in_place.cpp
  src/subtree.cpp
  src/transform.cpp
  src/traversal.cpp)
