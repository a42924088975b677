foreach(name kernels features)
  add_executable(rbfnet_${name} EXCLUDE_FROM_ALL ${name}.cpp) # `./run bench` asks for them.
  target_link_libraries(rbfnet_${name} PRIVATE rbfnet rbfnet_private)
endforeach()
