cmake_minimum_required(VERSION 3.20)
file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")
foreach(variable IN ITEMS DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER)
    unset(ENV{${variable}})
endforeach()

# Runs the game with no display, checks its exit status, and sets `out` and `err`.
function(run_rpg expected_status)
    execute_process(COMMAND "${RPG}" ${ARGN} WORKING_DIRECTORY "${SCRATCH}" TIMEOUT 120
        RESULT_VARIABLE status OUTPUT_VARIABLE out ERROR_VARIABLE err)
    if(NOT status STREQUAL expected_status)
        message(FATAL_ERROR "rpg ${ARGN}: exit status ${status}, not ${expected_status}\n${err}")
    endif()
    set(out "${out}" PARENT_SCOPE)
    set(err "${err}" PARENT_SCOPE)
endfunction()

function(expect_match text pattern)
    if(NOT text MATCHES "${pattern}")
        message(FATAL_ERROR "no '${pattern}' in:\n${text}")
    endif()
endfunction()
