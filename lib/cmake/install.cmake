# The installed package. Every path in it is relative, so it can be moved.

if(COFRAME_INSTALL)
    include(CMakePackageConfigHelpers)
    include(GNUInstallDirs)
    set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/coframe")
endif()

function(coframe_install_pkg_config pc_name pc_requires pc_cflags pc_libs)
    file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/coframe.pc.in" ${pc_name}.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${pc_name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

# Installs a library with its imported target and its pkg-config file.
function(coframe_install_library target pc_requires pc_cflags pc_libs)
    string(REPLACE "_" "-" pc_name ${target})
    install(TARGETS ${target} EXPORT ${target} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT ${target} NAMESPACE coframe:: FILE ${pc_name}-targets.cmake DESTINATION "${package_dir}")
    coframe_install_pkg_config(${pc_name} "${pc_requires}" "${pc_cflags}" "-L\${libdir} -l${target} ${pc_libs}")
endfunction()

# CMake gets an object file for each configuration. pkg-config knows of none, and names a copy beside the libraries.
function(coframe_install_rewind_new)
    set(object coframe_rewind_new${CMAKE_CXX_OUTPUT_EXTENSION})
    set_target_properties(coframe_rewind_operators PROPERTIES EXCLUDE_FROM_ALL OFF)
    install(FILES "$<TARGET_OBJECTS:coframe_rewind_operators>" TYPE LIB RENAME ${object})

    install(TARGETS coframe_rewind_operators coframe_rewind_new coframe_rewind_plugin EXPORT coframe
            OBJECTS DESTINATION "${CMAKE_INSTALL_LIBDIR}/coframe")
    coframe_install_pkg_config(coframe-rewind-new coframe "" "\${libdir}/${object}")
endfunction()

function(coframe_install_core)
    if(NOT COFRAME_INSTALL)
        return()
    endif()
    coframe_install_rewind_new()
    coframe_install_library(coframe "" "" "")
    install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" TYPE INCLUDE)
    install(FILES debuggers/coframe-gdb.py debuggers/coframe.natvis DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/coframe")
    install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/coframe")
    write_basic_package_version_file(coframe-config-version.cmake COMPATIBILITY SameMajorVersion)
    install(FILES "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/coframe-config.cmake"
                  "${CMAKE_CURRENT_BINARY_DIR}/coframe-config-version.cmake"
            DESTINATION "${package_dir}")
endfunction()

function(coframe_install_component name package exact_version link pc_requires pc_cflags pc_libs)
    if(NOT COFRAME_INSTALL)
        return()
    endif()
    # A shared component finds the core beside itself, wherever the package has been moved.
    if(APPLE)
        set_property(TARGET coframe_${name} APPEND PROPERTY INSTALL_RPATH "@loader_path")
    else()
        set_property(TARGET coframe_${name} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
    endif()
    coframe_install_library(coframe_${name} "coframe ${pc_requires}" "${pc_cflags}" "${pc_libs}")
    list(GET package 0 package_name)
    list(JOIN package " " package)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/component.cmake.in" coframe-${name}.cmake @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/coframe-${name}.cmake" DESTINATION "${package_dir}")
endfunction()
