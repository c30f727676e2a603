find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test Widgets)
find_package(nlohmann_json REQUIRED)
find_package(VTK REQUIRED COMPONENTS FiltersCore)
find_package(glm REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
find_program(OCLGRIND oclgrind)
find_package(OpenCL REQUIRED)
include(GoogleTest)

# Quicker to compile; the time of a test goes into the code that it tests.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
rotorlab_unite_folders(test_support)
target_link_libraries(test_support PUBLIC rotorlab_lib GTest::gmock ${RAPIDCHECK} nlohmann_json::nlohmann_json PRIVATE Qt6::Core)

function(rotorlab_add_test_program name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  rotorlab_unite_folders(${name})
  target_link_libraries(${name} PRIVATE test_support)
endfunction()

# Loaded ahead of OpenCL and the C library, to make them fail on cue.
add_library(faults MODULE faults/faults.cpp)
add_library(keep_libraries MODULE faults/keep_libraries.cpp)
set_target_properties(keep_libraries PROPERTIES COMPILE_OPTIONS -fno-sanitize=all LINK_OPTIONS -fno-sanitize=all)
set_target_properties(faults keep_libraries PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(faults PRIVATE ${OpenCL_INCLUDE_DIRS})

add_library(fuzz_entry OBJECT fuzz/readers.cpp fuzz/meshes.cpp)
target_link_libraries(fuzz_entry PUBLIC rotorlab_formats)
if(ROTORLAB_FUZZ)
  add_executable(fuzz_readers)
  target_link_libraries(fuzz_readers PRIVATE fuzz_entry -fsanitize=fuzzer)
endif()

rotorlab_add_test_program(solver_tests core/*.cpp gpu/*.cpp)
target_link_libraries(solver_tests PRIVATE GTest::gtest_main VTK::FiltersCore glm::glm)

rotorlab_add_test_program(lib_tests lib/formats/*.cpp lib/experiment/*.cpp lib/lesson/*.cpp)
target_link_libraries(lib_tests PRIVATE Qt6::Gui GTest::gtest_main)
add_dependencies(lib_tests rotorlab)

# Without test_support, which uses Qt.
add_executable(headless_tests lib/headless/headless_test.cpp)
target_link_libraries(headless_tests PRIVATE rotorlab_lib GTest::gmock GTest::gtest_main)

rotorlab_add_test_program(app_tests app/cli/*.cpp app/playback/*.cpp app/render/*.cpp)
target_link_libraries(app_tests PRIVATE rotorlab_playback Qt6::Gui GTest::gtest_main)
add_dependencies(app_tests rotorlab faults)

rotorlab_add_test_program(thread_tests app/threads/*.cpp)
target_link_libraries(thread_tests PRIVATE rotorlab_playback GTest::gtest_main)

# Tests run side by side, so a thread that waits must not spin.
foreach(program solver_tests lib_tests headless_tests app_tests thread_tests)
  gtest_discover_tests(${program} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 900 ENVIRONMENT RC_PARAMS=seed=1
                       ENVIRONMENT_MODIFICATION OMP_WAIT_POLICY=set:passive)
endforeach()

if(OCLGRIND)
  # Oclgrind misreads some optimised code, so its kernels are built plainly and cached apart.
  add_test(NAME Oclgrind WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${OCLGRIND} --build-options -cl-opt-disable --data-races --uniform-writes
                   $<TARGET_FILE:solver_tests> --gtest_filter=Tiny*)
  set_tests_properties(Oclgrind PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/oclgrind
                       FAIL_REGULAR_EXPRESSION "Invalid|data race|ERROR" TIMEOUT 900)
endif()

# Mesa's rusticl, on the processor but posing as a graphics card: the GPU's kernels on a second compiler, without doubles.
find_library(RUSTICL NAMES libRusticlOpenCL.so.1)
if(RUSTICL)
  add_test(NAME Rusticl WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND solver_tests --gtest_filter=Rusticl.*:Tiny*)
  set_tests_properties(Rusticl PROPERTIES ENVIRONMENT "RUSTICL_ENABLE=llvmpipe;RUSTICL_DEVICE_TYPE=gpu" TIMEOUT 900)
endif()

# A sanitizer build checks for leaks by itself.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=liblsan.so OUTPUT_VARIABLE leak_sanitizer
                OUTPUT_STRIP_TRAILING_WHITESPACE)
if(EXISTS ${leak_sanitizer} AND NOT CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize")
  add_test(NAME Leaks WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check-leaks $<TARGET_FILE:rotorlab> ${leak_sanitizer})
endif()

add_test(NAME IncludeCheck COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check-includes-test)

add_test(NAME ParameterReference COMMAND ${PROJECT_SOURCE_DIR}/scripts/reference --check)
set_tests_properties(ParameterReference PROPERTIES ENVIRONMENT ROTORLAB=$<TARGET_FILE:rotorlab>)

if(ROTORLAB_TESTED_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file IN LISTS python_tests)
    string(REGEX REPLACE ".*/test_(.*)[.]py" "Python.\\1" name ${file})
    add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${ROTORLAB_TESTED_PYTHON} -B -m pytest -q ${file})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
                         "ROTORLAB=$<TARGET_FILE:rotorlab>;PYTHONPATH=${PROJECT_BINARY_DIR}/python;OMP_WAIT_POLICY=passive")
  endforeach()
endif()

# Exported web pages, in Chromium. scripts/test installs what they need.
foreach(subject solver player lessons)
  add_test(NAME Page.${subject} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND node tests/page/${subject}.test.js)
  set_tests_properties(Page.${subject} PROPERTIES ENVIRONMENT ROTORLAB=$<TARGET_FILE:rotorlab> PROCESSORS 2 TIMEOUT 1800)
endforeach()

rotorlab_add_test_program(window_tests app/window/*.cpp)
target_link_libraries(window_tests PRIVATE rotorlab_window Qt6::Test)
add_dependencies(window_tests rotorlab)

function(rotorlab_add_window_test name scale filter)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${PROJECT_SOURCE_DIR}/scripts/in-xvfb 2732x1536 $<TARGET_FILE:window_tests> --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_SCALE_FACTOR=${scale};QT_QPA_PLATFORM=xcb" TIMEOUT 900)
endfunction()

rotorlab_add_window_test(Window 1 -Monkey.*)
rotorlab_add_window_test(Window.Monkey 1 Monkey.*)
rotorlab_add_window_test(Window.Scale1.5 1.5 Pointer.*)
rotorlab_add_window_test(Window.Scale2 2 Pointer.*)
