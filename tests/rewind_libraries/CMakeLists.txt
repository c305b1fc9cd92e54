coframe_require(PACKAGE box2d 2.4)
coframe_require(PACKAGE spdlog)
coframe_require(PKG_CONFIG lua5.4)

coframe_add_test(rewind_libraries SOURCES libraries_test.cpp
                 LIBRARIES coframe::rewind_new box2d::box2d spdlog::spdlog PkgConfig::lua5.4)
