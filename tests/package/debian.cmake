# This build as a Debian package. It is unpacked, since a test must not change the system.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${WORK})
file(GLOB package ${WORK}/tock_${VERSION}_*.deb)
run(dpkg-deb --field ${package} Depends)
expect_match("What the package depends on" "${output}" "libzstd")
if(WITH_TBB)
  expect_match("What the package depends on" "${output}" "libtbb")
endif()

run(dpkg-deb --extract ${package} ${WORK}/root)
check_program(${WORK}/root/usr)
check_game(found EXAMPLES quickstart OPTIONS -DCMAKE_PREFIX_PATH=${WORK}/root/usr)
