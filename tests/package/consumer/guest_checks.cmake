# Checks that coframe, built inside this project, leaves the project as it was and builds only its libraries.

function(describe_settings result)
    set(text "")
    foreach(name CMAKE_BUILD_TYPE CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_RELEASE CMAKE_CXX_STANDARD CMAKE_CXX_EXTENSIONS
            CMAKE_EXPORT_COMPILE_COMMANDS CMAKE_INSTALL_LIBDIR CMAKE_POSITION_INDEPENDENT_CODE BUILD_SHARED_LIBS
            BUILD_TESTING)
        string(APPEND text "${name}=${${name}} ")
    endforeach()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(targets_under folder result)
    get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
    foreach(child IN LISTS children)
        targets_under("${child}" more)
        list(APPEND targets ${more})
    endforeach()
    set(${result} "${targets}" PARENT_SCOPE)
endfunction()

function(expect what actual expected)
    if(NOT "${actual}" STREQUAL "${expected}")
        message(FATAL_ERROR "${what}: expected '${expected}', but got '${actual}'")
    endif()
endfunction()

function(check_guest settings_before)
    describe_settings(settings)
    expect("The parent's settings" "${settings}" "${settings_before}")

    targets_under("${CMAKE_CURRENT_SOURCE_DIR}" targets)
    list(TRANSFORM COMPONENTS PREPEND coframe_ OUTPUT_VARIABLE libraries)
    list(PREPEND libraries coframe coframe_rewind_operators coframe_rewind_new coframe_rewind_plugin)
    expect("The targets" "${targets}" "${libraries}")

    foreach(library IN LISTS libraries)
        get_property(options TARGET ${library} PROPERTY INTERFACE_COMPILE_OPTIONS)
        if(library STREQUAL "coframe_fiber")
            list(FILTER options EXCLUDE REGEX "-fstack-clash-protection") # for the code that runs on fibers
        endif()
        expect("The flags that ${library} passes on" "${options}" "")
    endforeach()

    get_property(found GLOBAL PROPERTY PACKAGES_FOUND)
    get_property(not_found GLOBAL PROPERTY PACKAGES_NOT_FOUND)
    set(sought ${found} ${not_found})
    list(FILTER sought EXCLUDE REGEX "^(Git|Threads|boost_.*)$") # FetchContent and Boost look for these
    expect("The packages looked for" "${sought}" "${DEPENDENCIES}")
endfunction()
