add_library(tock_test_plugin SHARED plugin.cpp)
add_executable(tock_test_host host.cpp)
target_link_libraries(tock_test_host PRIVATE tock_test_plugin)
foreach(target tock_test_plugin tock_test_host)
  tock_set_own_flags(${target})
  target_link_libraries(${target} PRIVATE tock::tock)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON WINDOWS_EXPORT_ALL_SYMBOLS ON)
endforeach()

add_test(NAME plugin COMMAND tock_test_host)
set_tests_properties(plugin PROPERTIES PASS_REGULAR_EXPRESSION "^health 202, heard 101, private 20, inner 30, child 5, conflict 1\n$")

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # The program holds the one copy of Tock, and the libraries take only its headers.
  add_executable(tock_test_reloader reloader.cpp)
  tock_set_own_flags(tock_test_reloader)
  target_link_libraries(tock_test_reloader PRIVATE tock::tock ${CMAKE_DL_LIBS})
  set_target_properties(tock_test_reloader PROPERTIES ENABLE_EXPORTS ON)
  foreach(build 1 2)
    set(target tock_test_reloaded_${build})
    add_library(${target} MODULE reloaded.cpp)
    tock_set_own_flags(${target})
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:tock,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(${target} PRIVATE TOCK_TEST_BUILD=${build})
    # GCC's unique symbols would keep a closed library loaded.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  endforeach()
  add_test(NAME reloaded_plugin
    COMMAND tock_test_reloader $<TARGET_FILE:tock_test_reloaded_1> $<TARGET_FILE:tock_test_reloaded_2>)
  # In a coverage build, the profiler's warnings about the two versions come first.
  set_tests_properties(reloaded_plugin PROPERTIES PASS_REGULAR_EXPRESSION "(^|\n)Burning Chilled ")
endif()
