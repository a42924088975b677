# Finds the libraries that the build needs. On Debian and its kin, any that are
# missing are downloaded and unpacked in the build folder, without root, so that
# `pip install` works on a bare machine. RBFNET_DOWNLOAD=OFF forbids that.
#
# Sets RBFNET_DEPENDENCY_INCLUDES and RBFNET_LIBRARIES.

option(RBFNET_DOWNLOAD "Fetch missing libraries from the system's own Debian mirror" ON)

set(unpacked "${PROJECT_BINARY_DIR}/packages")
list(APPEND CMAKE_PREFIX_PATH "${unpacked}/usr")

set(packages libhwy-dev libcli11-dev nlohmann-json3-dev liblbfgs-dev libutf8proc-dev
             libnanoflann-dev zlib1g-dev)
set(headers hwy/highway.h CLI/CLI.hpp nlohmann/json.hpp lbfgs.h utf8proc.h
            nanoflann.hpp zlib.h)

macro(rbfnet_find_headers)
  set(missing "")
  set(RBFNET_DEPENDENCY_INCLUDES "")
  foreach(package header IN ZIP_LISTS packages headers)
    find_path(RBFNET_${package}_DIR ${header})
    if(RBFNET_${package}_DIR)
      list(APPEND RBFNET_DEPENDENCY_INCLUDES ${RBFNET_${package}_DIR})
    else()
      list(APPEND missing ${package})
    endif()
  endforeach()
endmacro()

rbfnet_find_headers()
find_program(RBFNET_APT apt-get)
if(missing AND RBFNET_APT AND RBFNET_DOWNLOAD AND NOT FETCHCONTENT_FULLY_DISCONNECTED)
  list(JOIN missing " " names)
  string(CONCAT notice "rbfnet: downloading ${names} with apt-get, into the build folder only. "
                "To prevent this, install them first, or set the CMake option RBFNET_DOWNLOAD=OFF.")
  message(WARNING "${notice}")
  if(SKBUILD) # pip hides what a build prints, so tell the terminal too, if there is one.
    execute_process(COMMAND sh -c [[echo "$0" >/dev/tty]] "${notice}" ERROR_QUIET)
  endif()
  # Package lists of our own, since the system's may be absent and need root to update.
  file(MAKE_DIRECTORY "${unpacked}/lists/partial")
  set(apt ${RBFNET_APT} -qq -o "Dir::State::Lists=${unpacked}/lists" -o "Dir::Cache=${unpacked}")
  execute_process(COMMAND ${apt} update ERROR_QUIET)
  execute_process(COMMAND ${apt} download ${missing} WORKING_DIRECTORY "${unpacked}")
  file(GLOB archives "${unpacked}/*.deb")
  foreach(archive IN LISTS archives)
    execute_process(COMMAND dpkg-deb --extract "${archive}" "${unpacked}")
  endforeach()
  rbfnet_find_headers()
endif()
if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Install these packages, as Debian names them: ${missing}")
endif()

find_package(Threads REQUIRED)
find_library(RBFNET_LBFGS NAMES liblbfgs.a lbfgs REQUIRED)
find_library(RBFNET_UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)
# Debian's libz.a is not position-independent, and every system has the shared one.
find_library(RBFNET_ZLIB NAMES libz.so.1 z REQUIRED)
set(RBFNET_LIBRARIES ${RBFNET_LBFGS} ${RBFNET_UTF8PROC} ${RBFNET_ZLIB} Threads::Threads ${CMAKE_DL_LIBS})
