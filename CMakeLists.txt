cmake_minimum_required(VERSION 4.4)
project(rbfnet VERSION 0.2.0 DESCRIPTION "Radial basis function networks" LANGUAGES CXX)

include(cmake/Compiler.cmake)

option(RBFNET_PYTHON "Build the Python module" OFF)
option(RBFNET_DEVELOP "Build tests and benchmarks, with warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF) # There are none, and looking reads every source twice.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(cmake/Dependencies.cmake)
include(cmake/QuickBuild.cmake)

# What the project's own code needs, and its users never see.
add_library(rbfnet_private INTERFACE)
target_include_directories(rbfnet_private INTERFACE . include src)
target_include_directories(rbfnet_private SYSTEM INTERFACE ${RBFNET_DEPENDENCY_INCLUDES})
target_compile_definitions(rbfnet_private INTERFACE RBFNET_VERSION="${PROJECT_VERSION}")
# Without contraction, a row's result does not depend on how the compiler unrolled its loop.
target_compile_options(rbfnet_private INTERFACE -Wall -Wextra -Wpedantic -ffp-contract=off -fno-math-errno
                       $<$<BOOL:${RBFNET_DEVELOP}>:-Werror>)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
# These only turn models and options into text and back, so they are not worth the optimiser's time.
file(GLOB text_sources CONFIGURE_DEPENDS src/export/*.cpp src/options/*.cpp src/report/*.cpp src/storage/*.cpp
     src/fuzzy/*_text.cpp)
list(REMOVE_ITEM sources ${text_sources})
add_library(rbfnet_text OBJECT ${text_sources})
target_link_libraries(rbfnet_text PRIVATE rbfnet_private)
target_compile_options(rbfnet_text PRIVATE -O1)
rbfnet_build_quickly(rbfnet_text)

add_library(rbfnet STATIC ${sources} $<TARGET_OBJECTS:rbfnet_text>)
add_library(rbfnet::rbfnet ALIAS rbfnet)
target_compile_features(rbfnet PUBLIC cxx_std_23)
target_include_directories(rbfnet PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(rbfnet PRIVATE "$<BUILD_INTERFACE:rbfnet_private;${RBFNET_LIBRARIES}>")
rbfnet_build_quickly(rbfnet)
# g++ interleaves independent chains of operations only when asked; the processor cannot see that far.
set_property(SOURCE src/kernels/kernels.cpp PROPERTY COMPILE_OPTIONS
             "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/program.cpp$")
add_library(rbfnet_cli OBJECT ${cli_sources})
target_link_libraries(rbfnet_cli PRIVATE rbfnet_private)
target_compile_options(rbfnet_cli PRIVATE -O1) # It only hands work to the library.
rbfnet_build_quickly(rbfnet_cli)

add_executable(rbfnet_program cli/program.cpp)
set_target_properties(rbfnet_program PROPERTIES OUTPUT_NAME rbfnet)
target_link_libraries(rbfnet_program PRIVATE rbfnet_cli rbfnet rbfnet_private ${RBFNET_STATIC_RUNTIME})

if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  include(cmake/Install.cmake)
else()
  set_target_properties(rbfnet_cli rbfnet_program PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

if(RBFNET_PYTHON)
  add_subdirectory(python)
endif()
if(RBFNET_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
