#pragma once

// For the way from an id to its record, which compilers stop inlining in a large file.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define TOCK_DETAIL_INLINE __attribute__((always_inline))
#else
#define TOCK_DETAIL_INLINE
#endif

// For one-line functions that run for each row or lookup, which would otherwise be calls in a game's debug build.
#if defined(__GNUC__)
#define TOCK_DETAIL_THIN __attribute__((always_inline))
#else
#define TOCK_DETAIL_THIN
#endif

// Whether this file is compiled without optimisation. Lookups then call the library, which is quicker than running
// their inline code as it is written.
#if (defined(__GNUC__) && !defined(__OPTIMIZE__)) || (defined(_MSC_VER) && defined(_DEBUG))
#define TOCK_DETAIL_UNOPTIMIZED true
#else
#define TOCK_DETAIL_UNOPTIMIZED false
#endif
