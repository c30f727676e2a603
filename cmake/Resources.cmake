# Builds scenarios, cell models, icons, kernels and shaders into the program.
# core/support/resources.h looks them up by their path in the source tree.
function(rotorlab_embed_resources target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/resources/* ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/gpu/*.cl)
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE paths)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded_resources.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/WriteResources.cmake
    DEPENDS ${paths} ${PROJECT_SOURCE_DIR}/cmake/WriteResources.cmake
    COMMENT "Embedding resources"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
