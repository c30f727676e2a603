# Rotorlab without a screen: nothing here may link Qt or OpenGL.
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(MPI COMPONENTS C)

add_subdirectory(formats)

file(GLOB sources CONFIGURE_DEPENDS catalog/*.cpp experiment/*.cpp lesson/*.cpp page/*.cpp results/*.cpp sweep/*.cpp view/*.cpp)
add_library(rotorlab_lib STATIC ${sources})
rotorlab_unite_folders(rotorlab_lib)
add_dependencies(rotorlab_lib rotorlab-check-file rotorlab-check-device)
target_link_libraries(rotorlab_lib PUBLIC rotorlab_gpu rotorlab_formats nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(rotorlab_lib PRIVATE ROTORLAB_HAS_MPI=$<AND:$<BOOL:${ROTORLAB_MPI}>,$<BOOL:${MPI_C_FOUND}>>)
if(ROTORLAB_MPI AND MPI_C_FOUND)
  target_link_libraries(rotorlab_lib PRIVATE MPI::MPI_C)
endif()
