# A package that can be moved, and that needs only OpenBLAS and zlib from its new home.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/rbfnet)

install(TARGETS rbfnet EXPORT rbfnetTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS rbfnet_program)
install(DIRECTORY include/rbfnet TYPE INCLUDE)
install(FILES LICENSE NOTICE TYPE DOC)
install(DIRECTORY licenses TYPE DOC)

# These archives may have been unpacked in the build folder, so they travel with the library.
foreach(library IN ITEMS ${RBFNET_LBFGS} ${RBFNET_UTF8PROC})
  if(library MATCHES "\\.a$")
    install(FILES ${library} DESTINATION ${CMAKE_INSTALL_LIBDIR}/rbfnet)
  endif()
endforeach()

install(EXPORT rbfnetTargets NAMESPACE rbfnet:: DESTINATION ${package_dir})
write_basic_package_version_file(rbfnetConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/rbfnetConfig.cmake ${PROJECT_BINARY_DIR}/rbfnetConfigVersion.cmake DESTINATION ${package_dir})
