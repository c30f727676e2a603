include(GNUInstallDirs)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
install(TARGETS rotorlab)
install(FILES ${packaging}/rotorlab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${packaging}/rotorlab.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
# Debian wants the manual page compressed, and without a time stamp.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${packaging}/rotorlab.1)
execute_process(COMMAND gzip -9nc ${packaging}/rotorlab.1 OUTPUT_FILE ${PROJECT_BINARY_DIR}/rotorlab.1.gz
                COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${PROJECT_BINARY_DIR}/rotorlab.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/icons/rotorlab.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES README.md LICENSE ${packaging}/copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "live simulations of cardiac spiral waves, on the graphics card")
set(CPACK_PACKAGE_DESCRIPTION "Rotorlab also simulates calcium round a t-tubule, radiative transfer and P systems.
It gives guided lessons, and exports movies and numbers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or started at run time, and so cannot be found from the program's links. PoCL has no
# alternative, since another package that provides opencl-icd may offer no device on this computer.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "pocl-opencl-icd, qt6-qpa-plugins, qt6-wayland, libegl-mesa0, libgl1-mesa-dri, fonts-dejavu-core, ffmpeg")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS shared-mime-info)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "mesa-opencl-icd | intel-opencl-icd | nvidia-opencl-icd")
include(CPack)
