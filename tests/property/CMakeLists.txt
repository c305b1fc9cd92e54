coframe_require(PACKAGE rapidcheck)

coframe_add_test(property SOURCES timer_test.cpp LIBRARIES rapidcheck)
set_tests_properties(property PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=1000")
