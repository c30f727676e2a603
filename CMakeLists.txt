cmake_minimum_required(VERSION 3.25)
# VTK's package files probe the C compiler.
project(rotorlab VERSION 0.2.0 LANGUAGES C CXX)

option(ROTORLAB_MPI "Spread sweeps and tissues over MPI ranks, if MPI is found" ON)
option(ROTORLAB_TESTS "Build the tests" OFF)
option(ROTORLAB_FUZZ "Build the fuzzer of the readers, with Clang" OFF)
option(ROTORLAB_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual -Wold-style-cast
                    -Wfloat-conversion -Wimplicit-fallthrough -Wno-missing-field-initializers)
if(ROTORLAB_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()

include(cmake/Resources.cmake)
include(cmake/Unity.cmake)
add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(lib)
add_subdirectory(app)
include(cmake/Packaging.cmake)

if(ROTORLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
