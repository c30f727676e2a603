find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets OpenGLWidgets Charts Svg)
# Not GUISupportQt: distributions build it against the Qt of their choice.
find_package(VTK 9.1 REQUIRED COMPONENTS RenderingOpenGL2 RenderingFreeType)
set(loader glad)
if(VTK_VERSION VERSION_LESS 9.4)
  set(loader glew)
endif()
find_package(OpenGL REQUIRED COMPONENTS EGL GLX)
find_package(glm REQUIRED)
find_package(CLI11 REQUIRED)

# A library of the sources in the given folders and below them.
function(rotorlab_add_layer name)
  list(TRANSFORM ARGN APPEND /* OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  rotorlab_unite_folders(${name})
endfunction()

rotorlab_add_layer(rotorlab_render render)
set(drawing VTK::RenderingOpenGL2 VTK::RenderingFreeType)
target_link_libraries(rotorlab_render PUBLIC rotorlab_lib glm::glm PRIVATE ${drawing} VTK::${loader} OpenGL::EGL OpenGL::GLX)
# GLX declares OpenGL in its own way, which VTK's loader does not put up with.
set_source_files_properties(render/gl/gl_context.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
vtk_module_autoinit(TARGETS rotorlab_render MODULES ${drawing})

rotorlab_add_layer(rotorlab_playback playback)
target_link_libraries(rotorlab_playback PUBLIC rotorlab_render)

rotorlab_add_layer(rotorlab_window qt charts export window)
set_target_properties(rotorlab_window PROPERTIES AUTOMOC ON)
# Qt's headers take most of the time to compile, so all panes are one unit. Their private names must therefore differ.
get_target_property(sources rotorlab_window SOURCES)
list(FILTER sources INCLUDE REGEX /app/window/[a-z]+/)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP app_window_panes)
target_link_libraries(rotorlab_window PUBLIC rotorlab_playback Qt6::Widgets Qt6::OpenGLWidgets Qt6::Charts PRIVATE Qt6::Svg)
target_compile_definitions(rotorlab_window PRIVATE ROTORLAB_VTK_VERSION="${VTK_VERSION}")

rotorlab_add_layer(rotorlab_cli cli)
target_link_libraries(rotorlab_cli PUBLIC rotorlab_lib PRIVATE rotorlab_window CLI11::CLI11)

add_executable(rotorlab main.cpp)
target_link_libraries(rotorlab PRIVATE rotorlab_cli)
