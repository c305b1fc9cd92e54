coframe_require(TARGET coframe::journal)

# The tests run the fuzz target too, on saves of their own, so that every build keeps it working.
add_library(journal_test_support STATIC playing.cpp program.cpp fuzz_target.cpp)
target_link_libraries(journal_test_support PUBLIC coframe::journal)
target_compile_definitions(journal_test_support PUBLIC "SAVES_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/saves\"")

file(GLOB sources CONFIGURE_DEPENDS "*_test.cpp")
coframe_add_test_files(journal_tests PREFIX journal_ SOURCES ${sources} LIBRARIES journal_test_support)
coframe_run_catch(journal journal_tests)
coframe_add_compile_fail_tests(compile_fail LIBRARIES coframe::journal)

# docs/saving.md says how to run it.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
    coframe_add_program(journal_fuzzer SOURCES fuzz_mutator.cpp LIBRARIES journal_test_support)
    target_link_options(journal_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
