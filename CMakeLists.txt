cmake_minimum_required(VERSION 3.25)
project(rbfnet VERSION 0.1.0 DESCRIPTION "Radial basis function networks" LANGUAGES CXX)

option(RBFNET_NATIVE "Build the library and the program, on OpenBLAS" ON)
option(RBFNET_PYTHON "Build the Python module, on SciPy's BLAS" OFF)
option(RBFNET_DEVELOP "Build tests and benchmarks, with warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

include(cmake/Dependencies.cmake)

# What the project's own code needs, and its users never see.
add_library(rbfnet_private INTERFACE)
target_include_directories(rbfnet_private INTERFACE . include src)
target_include_directories(rbfnet_private SYSTEM INTERFACE ${RBFNET_DEPENDENCY_INCLUDES})
target_compile_definitions(rbfnet_private INTERFACE FMT_HEADER_ONLY RBFNET_VERSION="${PROJECT_VERSION}")
# Without contraction, a row's result does not depend on how the compiler unrolled its loop.
target_compile_options(rbfnet_private INTERFACE -Wall -Wextra -Wpedantic -ffp-contract=off -fno-math-errno
                       $<$<BOOL:${RBFNET_DEVELOP}>:-Werror>
                       $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>) # g++ 12 reports it falsely in std::string.

# Everything but the choice of BLAS, which the native library and the Python module each make.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/openblas.cpp$")
add_library(rbfnet_core OBJECT ${core_sources})
target_link_libraries(rbfnet_core PRIVATE rbfnet_private)
# g++ interleaves independent chains of operations only when asked; the processor cannot see that far.
set_property(SOURCE src/kernels/kernels.cpp PROPERTY COMPILE_OPTIONS
             "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/program.cpp$")
add_library(rbfnet_cli OBJECT ${cli_sources})
target_link_libraries(rbfnet_cli PRIVATE rbfnet_private)

if(RBFNET_NATIVE)
  add_library(rbfnet STATIC src/linalg/openblas.cpp $<TARGET_OBJECTS:rbfnet_core>)
  add_library(rbfnet::rbfnet ALIAS rbfnet)
  target_compile_features(rbfnet PUBLIC cxx_std_20)
  target_include_directories(rbfnet PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
  target_link_libraries(rbfnet PRIVATE "$<BUILD_INTERFACE:${RBFNET_LIBRARIES};${RBFNET_OPENBLAS}>")

  add_executable(rbfnet_program cli/program.cpp)
  set_target_properties(rbfnet_program PROPERTIES OUTPUT_NAME rbfnet)
  target_link_libraries(rbfnet_program PRIVATE rbfnet_cli rbfnet rbfnet_private)

  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Install.cmake)
  else()
    set_target_properties(rbfnet_cli rbfnet_program PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endif()

if(RBFNET_PYTHON)
  add_subdirectory(python)
endif()
if(RBFNET_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
