coframe_require(TARGET compare_scene)
coframe_add_test(compare LIBRARIES compare_scene)

coframe_require(TARGET sample_compare)
add_test(NAME compare.program COMMAND sample_compare)
set(some " +[1-9][0-9.]* \\|")
set(none " +0\\.00 \\|")
set_tests_properties(compare.program PROPERTIES TIMEOUT 300 PASS_REGULAR_EXPRESSION
    "All agree.*game logic +\\|${some}${some}${some}.*once warm +\\|${some}${none}${none}.*Resident[a-z ]+\\|")
