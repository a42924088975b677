find_package(GTest REQUIRED)

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
add_executable(rbfnet_tests ${test_sources})
target_link_libraries(rbfnet_tests PRIVATE rbfnet rbfnet_private GTest::gtest_main)
target_compile_options(rbfnet_tests PRIVATE -Og) # They take longer to compile than to run.
rbfnet_build_quickly(rbfnet_tests)
target_compile_definitions(rbfnet_tests PRIVATE RBFNET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME rbfnet_tests COMMAND rbfnet_tests --gtest_brief=1)

# It intercepts operator new, so it is a program of its own, and not one for sanitizers.
if(NOT CMAKE_CXX_FLAGS_DEBUG MATCHES "sanitize")
  add_executable(rbfnet_allocation_test allocation_test.cpp)
  target_link_libraries(rbfnet_allocation_test PRIVATE rbfnet rbfnet_private GTest::gtest_main)
  target_link_options(rbfnet_allocation_test PRIVATE LINKER:--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)
  add_test(NAME rbfnet_allocation_test COMMAND rbfnet_allocation_test --gtest_brief=1)
endif()

foreach(reader csv model)
  if(RBFNET_FUZZ)
    add_executable(fuzz_${reader} fuzz/${reader}.cpp)
    target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${reader} OBJECT EXCLUDE_FROM_ALL fuzz/${reader}.cpp) # So that clang-tidy sees it.
  endif()
  target_link_libraries(fuzz_${reader} PRIVATE rbfnet rbfnet_private)
endforeach()

if(RBFNET_FUZZ)
  set(readers ${sources} ${text_sources})
  list(FILTER readers INCLUDE REGEX "/src/(csv|table|storage|model|network)/")
  set_property(SOURCE ${readers} TARGET_DIRECTORY rbfnet APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
endif()

add_executable(rbfnet_example ../examples/tour.cpp)
target_link_libraries(rbfnet_example PRIVATE rbfnet::rbfnet)
add_test(NAME rbfnet_example COMMAND rbfnet_example)
