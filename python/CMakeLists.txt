find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)

function(ask_python answer code)
  execute_process(COMMAND ${Python_EXECUTABLE} -c "${code}" OUTPUT_VARIABLE ${answer}
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  return(PROPAGATE ${answer})
endfunction()

ask_python(nanobind_ROOT "import nanobind; print(nanobind.cmake_dir())")
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
# A checkout keeps its symbols for the profiler; a wheel is stripped as it is installed.
# From Python 3.12 on, one module serves every later release.
nanobind_add_module(_core STABLE_ABI NOSTRIP NB_SUPPRESS_WARNINGS ${binding_sources})
target_link_libraries(_core PRIVATE rbfnet_cli rbfnet rbfnet_private ${RBFNET_STATIC_RUNTIME})
rbfnet_build_quickly(_core)
target_link_options(_core PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

# A wheel gets the module and its stub. A checkout gets them beside the Python source.
if(SKBUILD)
  set(package_dir ${CMAKE_CURRENT_BINARY_DIR})
  install(TARGETS _core DESTINATION rbfnet)
  install(FILES ${package_dir}/_core.pyi ${package_dir}/librbfnet_blas.so DESTINATION rbfnet)
else()
  set(package_dir ${CMAKE_CURRENT_SOURCE_DIR}/rbfnet)
endif()
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package_dir})
nanobind_add_stub(_core_stub MODULE _core OUTPUT ${package_dir}/_core.pyi PYTHON_PATH ${package_dir} DEPENDS _core)

# OpenBLAS has one thread count for all who share it, and its rounding changes with that count. So
# the package has a copy to itself, under a name that threadpoolctl does not look for.
ask_python(openblas "import scipy_openblas32 as b; print(b.get_lib_dir() + '/' + b.get_library(True))")
configure_file(${openblas} ${package_dir}/librbfnet_blas.so COPYONLY)
