# Runs tools/check-includes on small trees: a good one, and one with each fault.
function(check expected_status expected_text)
  execute_process(COMMAND ${CHECK} ${WORK} RESULT_VARIABLE status ERROR_VARIABLE text)
  if(NOT status EQUAL expected_status OR NOT text MATCHES "${expected_text}")
    message(FATAL_ERROR "Expected status ${expected_status} and '${expected_text}', but got ${status}: ${text}")
  endif()
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK}/commands ${WORK}/relations ${WORK}/tools)
file(WRITE ${WORK}/core/src/low/low.hpp "")
file(WRITE ${WORK}/core/src/high/high.hpp "#include \"../low/low.hpp\"\n")
check(0 "^$")

file(WRITE ${WORK}/core/src/low/low.cpp "#include \"../high/high.hpp\"\n")
check(1 "include each other")

file(REMOVE ${WORK}/core/src/low/low.cpp)
file(WRITE ${WORK}/commands/src/apply/apply.cpp "#include \"../../../core/src/low/low.hpp\"\n")
check(1 "Use a header of core/internal")

file(REMOVE ${WORK}/commands/src/apply/apply.cpp)
file(WRITE ${WORK}/relations/src/scenes/clone.cpp "#include <tock/core/detail/value_walk.hpp>\n")
check(0 "^$")

file(WRITE ${WORK}/relations/src/links/links.cpp "#include <tock/core/detail/value_walk.hpp>\n")
check(1 "links.cpp includes tock/core/detail/value_walk.hpp. Use a public header")
