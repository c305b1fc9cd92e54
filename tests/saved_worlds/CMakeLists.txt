coframe_require(TARGET coframe::journal)

coframe_add_test(saved_worlds SOURCES saved_worlds_test.cpp LIBRARIES coframe::journal coframe::rewind_new)

if(TARGET journal_games)
    coframe_add_program(generated_worlds SOURCES generated_worlds.cpp LIBRARIES journal_games coframe::rewind_new)
    add_test(NAME saved_worlds.rewind COMMAND generated_worlds rewind 0 4 saves.txt)
    add_test(NAME saved_worlds.follow COMMAND generated_worlds follow 0 4 saves.txt)
    add_test(NAME saved_worlds.reload COMMAND generated_worlds reload 0 6)
    set_tests_properties(saved_worlds.rewind PROPERTIES FIXTURES_SETUP saves_of_worlds)
    set_tests_properties(saved_worlds.follow PROPERTIES FIXTURES_REQUIRED saves_of_worlds)
endif()
