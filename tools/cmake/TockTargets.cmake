# Flags for the project's own targets. None of them reaches a user of tock::tock.
function(tock_set_own_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /fp:precise $<$<BOOL:${TOCK_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    # A fused multiply-add rounds differently, and only some processors have one.
    target_compile_options(${target} PRIVATE -ffp-contract=off
      -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${TOCK_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
endfunction()

function(tock_add_public_headers directory)
  target_include_directories(tock PUBLIC $<BUILD_INTERFACE:${directory}>)
  if(TOCK_INSTALL)
    install(DIRECTORY ${directory}/ TYPE INCLUDE)
  endif()
endfunction()
