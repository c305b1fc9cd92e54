# Writes PAGE: page/index.html with its style, its scripts, the compiled MODULE and the game's source inside.
cmake_minimum_required(VERSION 3.21)
set(here "${CMAKE_CURRENT_LIST_DIR}")

file(READ "${here}/page/style.css" style)
file(READ "${MODULE}" module)

set(scripts "")
foreach(name elements stage speaker controls code link main)
    file(READ "${here}/page/${name}.js" text)
    string(APPEND scripts "${text}\n")
endforeach()

set(sources "")
foreach(name moves stances rounds)
    file(READ "${here}/../duel/logic/${name}.cpp" text)
    string(REPLACE "&" "&amp;" text "${text}")
    string(REPLACE "<" "&lt;" text "${text}")
    string(APPEND sources "<div data-file=\"${name}.cpp\">${text}</div>\n")
endforeach()

configure_file("${here}/page/index.html" "${PAGE}" @ONLY)
file(TOUCH "${PAGE}")
