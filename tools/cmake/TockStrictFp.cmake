# The target tock::strict_fp. The installed package includes this file too, since the flags depend on the compiler that
# builds the game, and not on the one that built Tock.

# Sets `result` to the flags that turn off fast maths, and the contraction of a * b + c into a fused multiply-add.
function(tock_no_contraction_flags result language)
  set(compiler "${CMAKE_${language}_COMPILER_ID}")
  if(compiler STREQUAL "MSVC" AND CMAKE_${language}_COMPILER_VERSION VERSION_LESS 19.30)
    # Before Visual Studio 2022, /fp:precise allows contraction.
    set(flags /fp:strict)
  elseif(compiler STREQUAL "MSVC")
    set(flags /fp:precise)
  elseif("${CMAKE_${language}_COMPILER_FRONTEND_VARIANT}" STREQUAL "MSVC")
    # clang-cl contracts under /fp:precise.
    set(flags /fp:precise /clang:-ffp-contract=off)
  else()
    set(flags -fno-fast-math -ffp-contract=off)
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

# Sets `result` to all flags of tock::strict_fp.
function(tock_strict_fp_flags result language)
  tock_no_contraction_flags(flags ${language})
  if("${CMAKE_${language}_COMPILER_ID}" STREQUAL "GNU")
    # Each of GCC's two vectorisers fuses a 2D rotation in spite of -ffp-contract=off. -fno-tree-vectorize would leave
    # on one that another flag names.
    list(APPEND flags -fno-tree-loop-vectorize -fno-tree-slp-vectorize)
  endif()
  set(${result} ${flags} PARENT_SCOPE)
endfunction()

function(tock_add_strict_fp)
  add_library(tock::strict_fp INTERFACE IMPORTED GLOBAL)
  foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_ID)
      tock_strict_fp_flags(flags ${language})
      list(JOIN flags " " flags)
      # As a group, or CMake would drop a flag that the target already has further to the left.
      target_compile_options(tock::strict_fp INTERFACE "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flags}>")
    endif()
  endforeach()
  if(NOT MSVC)
    # A program that is linked with -ffast-math starts with denormals flushed to zero.
    target_link_options(tock::strict_fp INTERFACE -fno-fast-math)
  endif()
endfunction()

if(NOT TARGET tock::strict_fp)
  tock_add_strict_fp()
endif()
