# Both programs replace operator new and set the memory resource for the whole process.
set(counters "${PROJECT_SOURCE_DIR}/tests/allocations/counters.cpp")

# This one has its own copy of the core, without pools, so that every block is an allocation that can fail.
get_target_property(core coframe SOURCES)
add_library(unpooled_core OBJECT ${core})
set_target_properties(unpooled_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(unpooled_core PRIVATE COFRAME_NO_POOL)
target_link_libraries(unpooled_core PRIVATE coframe::coframe)
coframe_add_test(faults SOURCES faults.cpp scene.cpp "${counters}" LIBRARIES unpooled_core)

coframe_add_test(soak SOURCES soak.cpp high_water.cpp "${counters}")

if(TARGET coframe::journal)
    coframe_add_test(faults_in_saves SOURCES saves.cpp "${counters}" LIBRARIES unpooled_core coframe::journal)
endif()
