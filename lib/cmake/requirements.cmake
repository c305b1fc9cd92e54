# Refuses the toolchains that cannot build coframe, before a page of template errors would.

function(coframe_require_compiler id version reason)
    if(CMAKE_CXX_COMPILER_ID STREQUAL id AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS version)
        message(FATAL_ERROR "coframe needs ${id} ${version} or later for ${reason}, "
                            "and this is ${CMAKE_CXX_COMPILER_VERSION}")
    endif()
endfunction()

coframe_require_compiler(GNU 11 "<source_location> and std::bit_cast")
coframe_require_compiler(Clang 14 "<coroutine>")
coframe_require_compiler(AppleClang 15 "<memory_resource>")
coframe_require_compiler(MSVC 19.30 "a /fp:precise that fuses no multiplication with an addition")

# Only a warning, since a game may ship a libc++ of its own.
function(coframe_check_deployment_target system version)
    if(CMAKE_SYSTEM_NAME STREQUAL system AND CMAKE_OSX_DEPLOYMENT_TARGET AND
       CMAKE_OSX_DEPLOYMENT_TARGET VERSION_LESS version)
        message(WARNING "coframe uses std::pmr, which Apple's libc++ has only from macOS 14 and iOS 17, "
                        "and CMAKE_OSX_DEPLOYMENT_TARGET is ${CMAKE_OSX_DEPLOYMENT_TARGET}")
    endif()
endfunction()

coframe_check_deployment_target(Darwin 14)
coframe_check_deployment_target(iOS 17)
