include(${CMAKE_CURRENT_LIST_DIR}/TockStrictFp.cmake)

# Flags for the project's own targets. None of them reaches a user of tock::tock.
function(tock_set_own_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  # A fused multiply-add rounds differently, and only some processors have one. A parent project may have allowed it.
  tock_no_contraction_flags(flags CXX)
  target_compile_options(${target} PRIVATE ${flags})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj $<$<BOOL:${TOCK_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${TOCK_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

# For a tool whose own speed matters less than the time that it takes to build. Not -O0: the linker keeps the first
# copy of an inline function that it meets, so the library would call the tool's unoptimised ones.
function(tock_optimise_lightly target)
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O3")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  # With Make, it would otherwise wait until the library is built.
  set_target_properties(${target} PROPERTIES OPTIMIZE_DEPENDENCIES ON)
endfunction()

# Gives the flags of tock::strict_fp to these sources of a layer. Its other sources keep GCC's vectorisers.
function(tock_use_strict_fp layer)
  tock_strict_fp_flags(flags CXX)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${layer} APPEND PROPERTY COMPILE_OPTIONS ${flags})
endfunction()

# Gives a target a library that is only headers. Further arguments are the folders that the header may be in.
function(tock_use_headers target name header debian_package)
  string(TOUPPER TOCK_${name}_INCLUDE_DIR variable)
  find_path(${variable} ${header} PATH_SUFFIXES ${ARGN})
  if(NOT ${variable})
    message(FATAL_ERROR "Tock needs ${name}. On Debian it is ${debian_package}. Or set ${variable} to the folder of ${header}.")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${${variable}})
endfunction()

function(tock_add_public_headers directory)
  target_include_directories(tock PUBLIC $<BUILD_INTERFACE:${directory}>)
  if(TOCK_INSTALL)
    install(DIRECTORY ${directory}/ TYPE INCLUDE)
  endif()
endfunction()

# The current directory as one layer of the library. It sees its own public headers, and those of the layers added so far.
function(tock_add_layer layer)
  tock_add_public_headers(${CMAKE_CURRENT_SOURCE_DIR}/include)
  get_target_property(headers tock INTERFACE_INCLUDE_DIRECTORIES)
  add_library(${layer} OBJECT ${ARGN})
  tock_set_own_flags(${layer})
  target_compile_features(${layer} PRIVATE cxx_std_20)
  target_include_directories(${layer} PRIVATE ${headers})
  target_compile_options(${layer} PRIVATE $<TARGET_PROPERTY:tock,INTERFACE_COMPILE_OPTIONS>)
  set_target_properties(${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Most of a file's time would go on its headers.
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${layer} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)
  endif()
  if(BUILD_SHARED_LIBS)
    set_target_properties(${layer} PROPERTIES CXX_VISIBILITY_PRESET default)
  endif()
  # Or GCC would inline no function of the library into another, in case a program replaces it.
  target_compile_options(${layer} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  target_sources(tock PRIVATE $<TARGET_OBJECTS:${layer}>)
endfunction()

# Adds the demo's battle to a target, with its scene file.
function(tock_add_battle target)
  set(folder ${PROJECT_SOURCE_DIR}/tools/battle)
  file(READ ${folder}/ship.json ship_json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/ship.json)
  configure_file(${folder}/ship_json.hpp.in generated/ship_json.hpp @ONLY)
  target_sources(${target} PRIVATE ${folder}/battle.cpp)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()
