coframe_require(TARGET duel_io)
coframe_add_test(duel LIBRARIES duel_io coframe::rewind_new)

coframe_require(TARGET sample_duel)
add_test(NAME duel.program
         COMMAND "${CMAKE_COMMAND}" "-DDUEL=$<TARGET_FILE:sample_duel>" -P "${CMAKE_CURRENT_SOURCE_DIR}/program.cmake")
set_tests_properties(duel.program PROPERTIES TIMEOUT 300)
if(UNIX)
    add_test(NAME duel.two_processes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/two_processes.sh"
                                             "$<TARGET_FILE:sample_duel>" "$<TARGET_FILE:sample_duel>")
    set_tests_properties(duel.two_processes PROPERTIES TIMEOUT 300)
endif()
