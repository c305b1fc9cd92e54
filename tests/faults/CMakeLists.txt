# Both programs replace operator new and set the memory resource for the whole process.
set(counters "${PROJECT_SOURCE_DIR}/tests/allocations/counters.cpp")

# This one has its own copy of the pools, switched off, so that every block is an allocation that can fail.
coframe_add_test(faults SOURCES faults.cpp scene.cpp "${counters}")
add_library(faults_pool OBJECT "${PROJECT_SOURCE_DIR}/lib/pool.cpp")
target_compile_definitions(faults_pool PRIVATE COFRAME_NO_POOL)
target_link_libraries(faults_pool PRIVATE coframe::coframe)
target_link_libraries(faults_tests PRIVATE faults_pool)

coframe_add_test(soak SOURCES soak.cpp "${counters}")
