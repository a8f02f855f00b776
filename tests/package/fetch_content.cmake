# A shared Tock, fetched by a game whose settings would break it if it took them over. Then that one is installed.
include(${CMAKE_CURRENT_LIST_DIR}/steps.cmake)

# A repository of its own, so that changes count before they are committed.
set(repository ${WORK}/repository)
foreach(part CMakeLists.txt LICENSE include core commands relations tools tests bench)
  file(COPY ${SOURCE}/${part} DESTINATION ${repository})
endforeach()
set(git git -C ${repository} -c user.name=test -c user.email=test -c commit.gpgsign=false)
run(${git} init --initial-branch=main)
run(${git} add .)
run(${git} commit --no-verify --message=test)

if(EXISTS /usr/include/oneapi/tbb)
  set(own_tbb -DOWN_TBB=tbb)
endif()
check_game(fetching EXAMPLES quickstart
  OPTIONS -DTOCK_URL=file://${repository} -DBUILD_SHARED_LIBS=ON -DTOCK_INSTALL=ON -DTOCK_WITH_TBB=${WITH_TBB} ${own_tbb}
    ${without_extras} -DCMAKE_CXX_STANDARD=17 -DCMAKE_CXX_VISIBILITY_PRESET=hidden -DCMAKE_CXX_FLAGS=-ffast-math
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

install_and_move(${WORK}/fetching/build ${WORK}/prefix)
file(GLOB_RECURSE libraries ${WORK}/prefix/*libtock*)
expect_match("The installed library" "${libraries}" "libtock\\.(so|dylib)")
check_game(found EXAMPLES quickstart
  OPTIONS -DCMAKE_PREFIX_PATH=${WORK}/prefix -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON -DCMAKE_DISABLE_FIND_PACKAGE_TockZstd=ON)
check_pkg_config(${WORK}/prefix)
