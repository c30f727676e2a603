find_package(OpenCL REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/check_device/main.cpp$")
add_library(rotorlab_gpu STATIC ${sources})
rotorlab_unite_folders(rotorlab_gpu)
target_link_libraries(rotorlab_gpu PUBLIC rotorlab_core PRIVATE OpenCL::OpenCL)

# Tries a graphics card in a process of its own first, in case its driver crashes. See runtime/device_trial.h.
add_executable(rotorlab-check-device check_device/main.cpp)
target_link_libraries(rotorlab-check-device PRIVATE rotorlab_gpu)
install(TARGETS rotorlab-check-device DESTINATION libexec/rotorlab)
