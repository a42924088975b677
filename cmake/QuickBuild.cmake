# Most of the time of a source goes on the standard library's templates. So the sources of a
# folder are compiled a few together: few enough that one edit rebuilds in seconds. Hence no two
# files of a folder may use one name for their private parts.
function(rbfnet_build_quickly target)
  set(together 8)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(REVERSE sources)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    math(EXPR group "(0${seen_${folder}}) / ${together}")
    math(EXPR seen_${folder} "0${seen_${folder}} + 1")
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder}_${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC collects its garbage less often.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=500000>)
  # clang-tidy goes without them, so a missing include still shows. So do the fuzzers, which give some
  # sources flags of their own.
  if(NOT RBFNET_FUZZ)
    target_precompile_headers(${target} PRIVATE <algorithm> <cmath> <filesystem> <format> <functional> <map>
                              <memory> <mutex> <numeric> <ranges> <set> <variant> <vector>)
  endif()
endfunction()
