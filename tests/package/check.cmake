# Installs the build in BUILD, moves the prefix, and runs the examples against it.
set(work ${BUILD}/tests/package-check)
file(REMOVE_RECURSE ${work})
file(MAKE_DIRECTORY ${work})

function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY ${work} OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${ARGV} failed:\n${output}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(expect_output example expected)
  run(${work}/game/${example})
  if(NOT output STREQUAL expected)
    message(FATAL_ERROR "The ${example} example printed:\n${output}")
  endif()
endfunction()

run(${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/installed)
file(RENAME ${work}/installed ${work}/prefix)
if(WITH_PROGRAM)
  run(${work}/prefix/bin/tock --version)
endif()
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${work}/game -G ${GENERATOR}
  -DCMAKE_PREFIX_PATH=${work}/prefix -DCMAKE_CXX_COMPILER=${COMPILER})
run(${CMAKE_COMMAND} --build ${work}/game)
expect_output(quickstart "26000 entities, 12000 pieces, checksum 716f80d2c66a8df1\n")
expect_output(inventory
  "ann has 70 gold and 1 items, bob has 30 gold and 1 items, 2 swords exist, the sword is worn 3\n")
expect_output(host_engine "equal checksums, 0 bytes left\n")
expect_output(replay
  "101 coins at tick 8\ntick 7: a value differs, entity 0:0@1, Gold.coins: expected 101, found 102; from plunder\n")
expect_output(lockstep "the rope is at -20 and -20, no desync\n")
expect_output(presentation "equal checksums, 1 body, 1 sprite at 4, 1 puff, still selected\n")

file(READ ${CMAKE_CURRENT_LIST_DIR}/../../docs/examples/quickstart.cpp example)
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../README.md readme)
string(FIND "${readme}" "${example}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "README.md does not show docs/examples/quickstart.cpp as it is")
endif()
