coframe_require(TARGET coframe::fiber)
coframe_require(PACKAGE rapidcheck)

# The model links nothing of coframe, so it cannot even include it.
file(GLOB model_sources CONFIGURE_DEPENDS "model/*.cpp")
add_library(property_model OBJECT program.cpp ${model_sources})

file(GLOB stage_sources CONFIGURE_DEPENDS "stage/*.cpp")
add_library(property_stage OBJECT check.cpp ${stage_sources})
target_link_libraries(property_stage PRIVATE coframe::fiber)
set_target_properties(property_model PROPERTIES UNITY_BUILD ON)

file(GLOB test_sources CONFIGURE_DEPENDS "*_test.cpp")
coframe_add_test(property SOURCES generator.cpp ${test_sources}
                 LIBRARIES property_model property_stage coframe::fiber rapidcheck)
set_tests_properties(property PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=1000")
