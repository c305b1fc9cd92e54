coframe_require(TARGET coframe::journal)

coframe_add_test(saved_worlds SOURCES saved_worlds_test.cpp LIBRARIES coframe::journal coframe::rewind_new)
