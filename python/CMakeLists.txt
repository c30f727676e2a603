# The Python package, which is put together in build/python/rotorlab.

# Debian's NumPy and pytest belong to the system's Python, which is not always the first on the path.
if(NOT Python3_EXECUTABLE AND EXISTS /usr/bin/python3)
  set(Python3_EXECUTABLE /usr/bin/python3)
endif()
find_package(Python3 3.9 COMPONENTS Interpreter Development.Module)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h)
if(NOT Python3_Development.Module_FOUND OR NOT PYBIND11_INCLUDE_DIR)
  set(level STATUS)
  if(ROTORLAB_TESTS OR NOT ROTORLAB_PROGRAM)
    set(level FATAL_ERROR)
  endif()
  message(${level} "The Python module needs the headers of Python and pybind11 (python3-dev, pybind11-dev).")
  return()
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/rotorlab)
file(GLOB sources CONFIGURE_DEPENDS extension/*.cpp)
Python3_add_library(rotorlab_native MODULE WITH_SOABI ${sources})
rotorlab_unite_folders(rotorlab_native)
set_target_properties(rotorlab_native PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                      CXX_VISIBILITY_PRESET hidden)
target_include_directories(rotorlab_native SYSTEM PRIVATE ${PYBIND11_INCLUDE_DIR})
# Rotorlab's own symbols stay private, so that they cannot clash with those of another module.
target_link_libraries(rotorlab_native PRIVATE rotorlab_lib -Wl,--exclude-libs,ALL)

# The helper programs go inside the package, so that it finds them wherever it is installed.
set(helpers rotorlab-check-file rotorlab-check-device)
file(GLOB scripts CONFIGURE_DEPENDS rotorlab/*.py rotorlab/*.pyi rotorlab/py.typed)
foreach(file IN LISTS scripts helpers)
  cmake_path(GET file FILENAME name)
  set(source ${file})
  if(TARGET ${file})
    set(source $<TARGET_FILE:${file}>)
  endif()
  add_custom_command(OUTPUT ${package}/${name} COMMAND ${CMAKE_COMMAND} -E copy ${source} ${package}/${name}
                     DEPENDS ${file} VERBATIM)
  list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(rotorlab_python ALL DEPENDS ${copies} rotorlab_native)

# Only an installation that asks for the component "python" gets these.
set(ROTORLAB_PYTHON_DESTINATION lib/python3/dist-packages CACHE STRING "Where the Python package is installed")
set(where DESTINATION ${ROTORLAB_PYTHON_DESTINATION}/rotorlab COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS rotorlab_native ${helpers} ${where})
install(FILES ${scripts} ${where})
install(FILES ../packaging/copyright ../docs/python.md DESTINATION share/doc/python3-rotorlab
        COMPONENT python-docs EXCLUDE_FROM_ALL)
math(EXPR next_minor "${Python3_VERSION_MINOR} + 1")
configure_file(../packaging/python/CPackConfig.cmake.in CPackConfig.cmake @ONLY)

if(ROTORLAB_TESTS)
  set(ROTORLAB_TESTED_PYTHON ${Python3_EXECUTABLE} PARENT_SCOPE)
endif()
