# Compiles SOURCE with COMPILER and FLAGS, and passes if that fails with every "// expect:" text of the file.
cmake_minimum_required(VERSION 3.21)

file(STRINGS "${SOURCE}" expectations REGEX "^// expect: ")
if(NOT expectations)
    message(FATAL_ERROR "${SOURCE} has no '// expect: <text>' line")
endif()

set(ENV{LC_ALL} C)
separate_arguments(flags UNIX_COMMAND "${FLAGS}")
execute_process(COMMAND "${COMPILER}" ${flags} "${SOURCE}"
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(status EQUAL 0)
    message(FATAL_ERROR "${SOURCE} compiled, and must not")
endif()

foreach(line IN LISTS expectations)
    string(REPLACE "// expect: " "" text "${line}")
    string(FIND "${output}" "${text}" position)
    if(position EQUAL -1)
        message(NOTICE "${output}")
        message(FATAL_ERROR "The compiler did not say: ${text}")
    endif()
endforeach()
