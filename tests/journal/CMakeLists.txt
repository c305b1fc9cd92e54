coframe_require(TARGET coframe::journal)

# The generated whole games. They are one unit, since each source would read nlohmann/json again.
add_library(journal_games STATIC edited_stories.cpp game_plan.cpp game_scripts.cpp game_slips.cpp generated_game.cpp
    whole_games.cpp)
set_target_properties(journal_games PROPERTIES UNITY_BUILD ON)
# docs/compilers.md has this false warning of unity builds.
target_compile_options(journal_games PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_link_libraries(journal_games PUBLIC coframe::journal)
if(TARGET coframe::fiber)
    target_link_libraries(journal_games PRIVATE coframe::fiber)
    target_compile_definitions(journal_games PRIVATE HAS_FIBERS)
endif()
coframe_add_program(journal_long_run SOURCES long_run.cpp LIBRARIES journal_games)

# The tests run the fuzz target too, on saves of their own, so that every build keeps it working.
add_library(journal_test_support STATIC playing.cpp released_game.cpp released_plain.cpp fuzz_target.cpp)
target_link_libraries(journal_test_support PUBLIC journal_games)
target_compile_definitions(journal_test_support PUBLIC "SAVES_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}/saves\"")

file(GLOB sources CONFIGURE_DEPENDS "*_test.cpp")
coframe_add_test_files(journal_tests PREFIX journal_ SOURCES ${sources} LIBRARIES journal_test_support)
coframe_run_catch(journal journal_tests)
coframe_add_compile_fail_tests(compile_fail LIBRARIES coframe::journal)

# docs/save-format.md says how to run it.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=fuzzer-no-link")
    coframe_add_program(journal_fuzzer SOURCES fuzz_mutator.cpp LIBRARIES journal_test_support)
    target_link_options(journal_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
