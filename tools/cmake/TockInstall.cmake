include(CMakePackageConfigHelpers)

set(tock_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tock)

install(TARGETS tock EXPORT tock INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT tock NAMESPACE tock:: FILE tock-targets.cmake DESTINATION ${tock_package_dir})

configure_package_config_file(${CMAKE_CURRENT_LIST_DIR}/tock-config.cmake.in tock-config.cmake
  INSTALL_DESTINATION ${tock_package_dir})
write_basic_package_version_file(tock-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tock-config.cmake ${PROJECT_BINARY_DIR}/tock-config-version.cmake
  ${CMAKE_CURRENT_LIST_DIR}/FindTockZstd.cmake DESTINATION ${tock_package_dir})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)

if(TOCK_BUILD_TOOLS)
  if(BUILD_SHARED_LIBS AND NOT APPLE)
    file(RELATIVE_PATH tock_lib_from_bin ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(tock_program PROPERTIES INSTALL_RPATH "$ORIGIN/${tock_lib_from_bin}")
  endif()
  install(TARGETS tock_program)
endif()
