# A static Tock inside an engine that has its own job system, and neither exceptions nor RTTI.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

set(engine_flags "-fno-exceptions -fno-rtti")
check_game(engine EXAMPLES quickstart host_engine lockstep replay
  OPTIONS -DTOCK_FOLDER=${SOURCE} -DTOCK_WITH_TBB=OFF -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON ${without_extras}
    "-DCMAKE_CXX_FLAGS=${engine_flags}" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_UNITY_BUILD=ON
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 ${with_rotation})
check_rotation(engine)

# Only the library is built, and tock::tock gives the game nothing but its headers and C++20.
file(READ ${WORK}/engine/build/compile_commands.json commands)
string(JSON count LENGTH "${commands}")
foreach(number RANGE 1 ${count})
  math(EXPR index "${number} - 1")
  string(JSON command GET "${commands}" ${index} command)
  if(NOT command MATCHES "CMakeFiles/(tock_core|tock_commands|tock_relations|rotation)\\.dir")
    string(REGEX REPLACE " -I(\"[^\"]*/include\"|[^ ]*/include)" "" command "${command}")
    expect_match("A command of the game" "${command}" "^[^ ]+ +${engine_flags} +(-std=gnu\\+\\+20 )?-o CMakeFiles/")
  endif()
endforeach()

file(STRINGS ${WORK}/engine/build/CMakeCache.txt settings REGEX "^(CMAKE_BUILD_TYPE|CMAKE_INSTALL_LIBDIR|CPACK|BUILD_)")
expect_match("The game's settings" "${settings}" "^CMAKE_BUILD_TYPE:STRING=$")
run(${CMAKE_COMMAND} --install ${WORK}/engine/build --prefix ${WORK}/prefix)
if(EXISTS ${WORK}/prefix)
  message(FATAL_ERROR "Installing the game installed Tock.")
endif()
