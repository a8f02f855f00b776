tock_add_public_headers(${CMAKE_CURRENT_SOURCE_DIR}/include)
target_sources(tock PRIVATE
  src/relation.cpp
  src/relation_keeper.cpp
  src/transform.cpp)
