# Stopping at any frame, and going on from the save in a new process, tells the same story to the same end.
include("${CMAKE_CURRENT_LIST_DIR}/run_rpg.cmake")

run_rpg(0 --headless)
set(whole_story "${out}")
string(REGEX MATCH "([0-9]+)  Victory, with [0-9]+ gold" victory "${whole_story}")
set(last_frame ${CMAKE_MATCH_1})

foreach(frame RANGE 0 ${last_frame} 293)
    run_rpg(0 --frame ${frame} --save stop.json)
    set(first_part "${out}")
    run_rpg(0 --headless --load stop.json)
    if(NOT "${first_part}${out}" STREQUAL whole_story)
        message(FATAL_ERROR "Another story after a stop at frame ${frame}:\n${first_part}(stop)\n${out}")
    endif()
endforeach()
