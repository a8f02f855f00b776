# What the scripts in this folder share. Each works in the empty folder WORK.
cmake_minimum_required(VERSION 3.21)
file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

if(NOT example_folder)
  set(example_folder ${SOURCE}/docs/examples)
endif()
file(GLOB all_examples RELATIVE ${example_folder} ${example_folder}/*.cpp)
list(TRANSFORM all_examples REPLACE "\\.cpp$" "")
# The test program has those.
list(FILTER all_examples EXCLUDE REGEX "_test$")
if(NOT BOX2D)
  list(REMOVE_ITEM all_examples physics_box2d)
endif()
if(NOT WITH_INSPECTOR)
  list(REMOVE_ITEM all_examples inspector)
endif()
if(NOT WITH_LUA)
  list(REMOVE_ITEM all_examples lua)
endif()

# Leaves what the command printed in `output`.
function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY ${WORK} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGV} failed:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_match what text pattern)
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "${what} should match ${pattern}, and is:\n${text}")
  endif()
endfunction()

# The further arguments are the command that runs it.
function(check_example example)
  run(${ARGN})
  file(READ ${example_folder}/${example}.out expected)
  string(REGEX REPLACE "http://127.0.0.1:[0-9]+/[?]token=[0-9a-f]+" ADDRESS output "${output}")
  if(NOT output STREQUAL expected)
    message(FATAL_ERROR "The example ${example} printed:\n${output}")
  endif()
endfunction()

# Builds these EXAMPLES in the folder `name`, with these OPTIONS for CMake, and runs them.
function(check_game name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "EXAMPLES;OPTIONS")
  set(game ${WORK}/${name})
  file(COPY ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/game/ DESTINATION ${game})
  foreach(example IN LISTS given_EXAMPLES)
    file(COPY ${example_folder}/${example}.cpp DESTINATION ${game})
  endforeach()
  run(${CMAKE_COMMAND} -S ${game} -B ${game}/build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER} ${given_OPTIONS})
  run(${CMAKE_COMMAND} --build ${game}/build)
  foreach(example IN LISTS given_EXAMPLES)
    check_example(${example} ${game}/build/${example})
  endforeach()
endfunction()

# For `check_game`, which then also builds a program with tock::strict_fp.
set(with_rotation -DROTATION=${SOURCE}/tools/rotation/main.cpp)

function(check_rotation name)
  run(${WORK}/${name}/build/rotation)
  expect_match("The rotation's checksum" "${output}" "^0afc7a69ec2f159a\n$")
endfunction()

# Builds the quick start with nothing but what pkg-config says of the Tock in this prefix.
function(check_pkg_config prefix)
  file(GLOB_RECURSE description ${prefix}/*/tock.pc)
  cmake_path(GET description PARENT_PATH folder)
  set(ENV{PKG_CONFIG_PATH} "${folder}:$ENV{PKG_CONFIG_PATH}")
  run(pkg-config --exact-version=${VERSION} tock)
  run(pkg-config --cflags --libs tock)
  separate_arguments(flags UNIX_COMMAND "${output}")
  run(${COMPILER} -std=c++20 ${SOURCE}/docs/examples/quickstart.cpp ${flags} -Wl,-rpath,${folder}/.. -o with_pkg_config)
  check_example(quickstart ${WORK}/with_pkg_config)
endfunction()

function(install_and_move build prefix)
  run(${CMAKE_COMMAND} --install ${build} --prefix ${WORK}/before-the-move)
  file(RENAME ${WORK}/before-the-move ${prefix})
endfunction()

function(check_program prefix)
  if(WITH_PROGRAM)
    run(${prefix}/bin/tock --version)
    expect_match("The program's version" "${output}" "^tock ${VERSION}\n$")
  endif()
endfunction()

# Options that hide what only the tests, the program and the benchmarks need.
set(without_extras Catch2 CLI11 fmt nlohmann_json benchmark EnTT flecs)
list(TRANSFORM without_extras REPLACE ".+" "-DCMAKE_DISABLE_FIND_PACKAGE_\\0=ON")
