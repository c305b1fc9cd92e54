coframe_require(TARGET engine_logic)
coframe_add_test(engine LIBRARIES engine_logic)

coframe_require(TARGET sample_engine)
add_test(NAME engine.program
         COMMAND "${CMAKE_COMMAND}" "-DENGINE=$<TARGET_FILE:sample_engine>" -P "${CMAKE_CURRENT_SOURCE_DIR}/program.cmake")
set_tests_properties(engine.program PROPERTIES TIMEOUT 300)
