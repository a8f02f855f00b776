# Makes the target TockZstd::zstd. Zstandard's own package file is missing on many systems, and its targets vary.
find_path(TockZstd_INCLUDE_DIR zstd.h)
find_library(TockZstd_LIBRARY NAMES zstd zstd_static)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(TockZstd REQUIRED_VARS TockZstd_LIBRARY TockZstd_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Tock needs Zstandard. On Debian it is libzstd-dev.")

if(TockZstd_FOUND AND NOT TARGET TockZstd::zstd)
  add_library(TockZstd::zstd UNKNOWN IMPORTED)
  set_target_properties(TockZstd::zstd PROPERTIES
    IMPORTED_LOCATION "${TockZstd_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${TockZstd_INCLUDE_DIR}")
endif()
