coframe_require(PACKAGE box2d 2.4)
coframe_require(PACKAGE spdlog)
coframe_require(PKG_CONFIG lua5.4)

# A system's spdlog is compiled for its own standard library, so with libc++ it comes from its headers.
set(spdlog spdlog::spdlog)
if(CMAKE_CXX_FLAGS MATCHES "-stdlib=libc\\+\\+")
    set(spdlog spdlog::spdlog_header_only fmt::fmt-header-only)
endif()

coframe_add_test(rewind_libraries SOURCES libraries_test.cpp
                 LIBRARIES coframe::rewind_new box2d::box2d ${spdlog} PkgConfig::lua5.4)
