# This build as a Debian package. It is unpacked, since a test must not change the system.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

run(${CMAKE_CPACK_COMMAND} --config ${BUILD}/CPackConfig.cmake -B ${WORK})
file(GLOB package ${WORK}/tock_${VERSION}_*.deb)
run(dpkg-deb --field ${package} Depends)
if(TYPE STREQUAL STATIC_LIBRARY)
  set(suffix -dev)
endif()
expect_match("What the package depends on" "${output}" "libzstd${suffix}")
if(WITH_TBB)
  expect_match("What the package depends on" "${output}" "libtbb${suffix}")
endif()

run(dpkg-deb --extract ${package} ${WORK}/root)
check_program(${WORK}/root/usr)
# This game brings its own oneTBB.
check_game(found EXAMPLES quickstart OPTIONS -DCMAKE_PREFIX_PATH=${WORK}/root/usr -DOWN_TBB=tbb)
