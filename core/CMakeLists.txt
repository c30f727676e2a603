find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(glm REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nanoflann REQUIRED)
find_package(pugixml REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
# Only the base library, which has no GUI. It decodes text of unknown encoding, and Base64.
find_package(wxWidgets 3.2 REQUIRED COMPONENTS base)
find_package(OpenMP REQUIRED COMPONENTS CXX)
# CVODE is found by name, because SUNDIALS' own CMake package asks for PETSc, hypre and a C compiler.
find_path(CVODE_INCLUDE_DIR cvode/cvode.h REQUIRED)
find_library(CVODE_LIBRARY sundials_cvode REQUIRED)
find_library(SUNDIALS_CORE_LIBRARY sundials_core)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(rotorlab_core STATIC ${sources})
rotorlab_unite_folders(rotorlab_core)
rotorlab_embed_resources(rotorlab_core)
target_include_directories(rotorlab_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(rotorlab_core PUBLIC fmt::fmt PRIVATE Eigen3::Eigen nanoflann::nanoflann
                      glm::glm pugixml::pugixml tomlplusplus::tomlplusplus OpenMP::OpenMP_CXX
                      PkgConfig::xxhash ${wxWidgets_LIBRARIES} ${CVODE_LIBRARY})
target_include_directories(rotorlab_core SYSTEM PRIVATE ${wxWidgets_INCLUDE_DIRS} ${CVODE_INCLUDE_DIR})
# SUNDIALS 7 has a core library, whose headers include MPI's if it was built with MPI.
if(SUNDIALS_CORE_LIBRARY)
  find_package(MPI COMPONENTS CXX)
  target_link_libraries(rotorlab_core PRIVATE ${SUNDIALS_CORE_LIBRARY} $<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>)
endif()
target_compile_definitions(rotorlab_core PRIVATE ROTORLAB_VERSION="${PROJECT_VERSION}" ${wxWidgets_DEFINITIONS})
