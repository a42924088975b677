find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
# A checkout keeps its symbols for the profiler; a wheel is stripped as it is installed.
nanobind_add_module(_core NOSTRIP NB_SUPPRESS_WARNINGS ${binding_sources})
target_link_libraries(_core PRIVATE rbfnet_core rbfnet_cli rbfnet_private ${RBFNET_LIBRARIES})
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL) # Static libraries stay private.

# A wheel gets the module and its stub. A checkout gets them beside the Python source.
if(SKBUILD)
  set(package_dir ${CMAKE_CURRENT_BINARY_DIR})
  install(TARGETS _core DESTINATION rbfnet)
  install(FILES ${package_dir}/_core.pyi DESTINATION rbfnet)
else()
  set(package_dir ${CMAKE_CURRENT_SOURCE_DIR}/rbfnet)
endif()
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package_dir})
nanobind_add_stub(_core_stub MODULE _core OUTPUT ${package_dir}/_core.pyi PYTHON_PATH ${package_dir} DEPENDS _core)
