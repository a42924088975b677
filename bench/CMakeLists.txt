foreach(name kernels features)
  add_executable(rbfnet_${name} ${name}.cpp)
  target_link_libraries(rbfnet_${name} PRIVATE rbfnet rbfnet_private)
endforeach()
