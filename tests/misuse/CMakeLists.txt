file(GLOB files CONFIGURE_DEPENDS *.cpp)

add_library(tock_misuse_twins OBJECT ${files})
target_link_libraries(tock_misuse_twins PRIVATE tock::tock)
tock_set_own_flags(tock_misuse_twins)

if(MSVC)
  return()
endif()
set(includes "-I$<JOIN:$<TARGET_PROPERTY:tock,INTERFACE_INCLUDE_DIRECTORIES>,;-I>")
set(pattern "^#(el)?if defined\\(([A-Z_]+)\\) +// (.*)$")
foreach(file IN LISTS files)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} cases REGEX "${pattern}")
  foreach(case IN LISTS cases)
    string(REGEX MATCH "${pattern}" case "${case}")
    add_test(NAME misuse.${CMAKE_MATCH_2} COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only "${includes}" -D${CMAKE_MATCH_2} ${file})
    # The words must be on the line of a diagnostic, and not in source code that the compiler quotes.
    set_tests_properties(misuse.${CMAKE_MATCH_2} PROPERTIES
      LABELS compiler PASS_REGULAR_EXPRESSION "(error|note): [^\n]*${CMAKE_MATCH_3}")
  endforeach()
endforeach()
