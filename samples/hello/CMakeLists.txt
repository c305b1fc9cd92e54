coframe_add_sample(hello)

if(COFRAME_BUILD_TESTS)
    # It plays on the real clock, but its frame numbers do not depend on it.
    add_test(NAME samples.hello COMMAND sample_hello)
    set_tests_properties(samples.hello PROPERTIES TIMEOUT 60 PASS_REGULAR_EXPRESSION
        "^frame   0  A slime appears!\nframe  30  The hero attacks\\.\n.*frame 150  The slime has 0 HP\\.\nframe 180  Victory!\n$")
endif()
