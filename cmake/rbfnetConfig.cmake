if(TARGET rbfnet::rbfnet)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_library(RBFNET_LBFGS lbfgs HINTS "${CMAKE_CURRENT_LIST_DIR}/../../rbfnet")
find_library(RBFNET_UTF8PROC utf8proc HINTS "${CMAKE_CURRENT_LIST_DIR}/../../rbfnet")
find_library(RBFNET_ZLIB NAMES libz.so.1 z)

set(_rbfnet_libraries ${RBFNET_LBFGS} ${RBFNET_UTF8PROC} ${RBFNET_ZLIB})
if(_rbfnet_libraries MATCHES "RBFNET_([A-Z0-9]+)-NOTFOUND")
  set(rbfnet_FOUND FALSE)
  set(rbfnet_NOT_FOUND_MESSAGE "rbfnet links to ${CMAKE_MATCH_1}; install that library")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/rbfnetTargets.cmake")
target_link_libraries(rbfnet::rbfnet INTERFACE ${_rbfnet_libraries} Threads::Threads ${CMAKE_DL_LIBS})
