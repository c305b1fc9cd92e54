# Tests that use several threads. They are a program of their own so that ThreadSanitizer can run just these.
file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
if(sources)
    get_property(components GLOBAL PROPERTY COFRAME_COMPONENTS)
    coframe_add_test(threads SOURCES ${sources} LIBRARIES ${components})
endif()
