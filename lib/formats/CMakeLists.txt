find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(VTK 9.1 REQUIRED COMPONENTS IOGeometry IOImage IOLegacy IOXML IOXMLParser)
find_package(PkgConfig REQUIRED)
# The serial build, by name: VTK brings in the one for MPI as well.
pkg_search_module(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(cfitsio REQUIRED IMPORTED_TARGET cfitsio)

file(GLOB sources CONFIGURE_DEPENDS *.cpp mesh/*.cpp)
add_library(rotorlab_formats STATIC ${sources})
rotorlab_unite_folders(rotorlab_formats)
target_link_libraries(rotorlab_formats PUBLIC rotorlab_core PRIVATE nlohmann_json::nlohmann_json PNG::PNG ZLIB::ZLIB VTK::IOGeometry VTK::IOImage
                      VTK::IOLegacy VTK::IOXML VTK::IOXMLParser PkgConfig::hdf5 PkgConfig::cfitsio)

# Reads a file in a process of its own first, in case a library crashes on it. See trial_reading.h.
add_executable(rotorlab-check-file check_file/main.cpp)
target_link_libraries(rotorlab-check-file PRIVATE rotorlab_formats)
install(TARGETS rotorlab-check-file DESTINATION libexec/rotorlab)
