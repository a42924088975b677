# Refuses an older compiler before it can fail in some header. Clang serves the fuzzers.

set(_oldest_GNU 16)
set(_oldest_Clang 22)
set(_oldest "${_oldest_${CMAKE_CXX_COMPILER_ID}}")
if(NOT _oldest OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS _oldest)
  message(FATAL_ERROR "rbfnet needs GCC 16 or newer, but ${CMAKE_CXX_COMPILER} is version "
                      "${CMAKE_CXX_COMPILER_VERSION}; install it and set CXX to its g++.")
endif()

# What we ship carries the C++ runtime, since the system's may be older than the compiler's.
# Of libgcc_s only the unwinder stays shared: glibc ends a thread through it, and a second would
# abort. These go last on the link line.
set(RBFNET_STATIC_RUNTIME -static-libstdc++ -l:libstdc++.a -l:libgcc.a)
