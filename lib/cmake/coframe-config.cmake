# find_package(coframe [COMPONENTS fiber journal trace]). Only a component that is named is loaded, so
# nobody needs the dependencies of the others.

include("${CMAKE_CURRENT_LIST_DIR}/coframe-targets.cmake")

foreach(coframe_component IN LISTS coframe_FIND_COMPONENTS)
    set(coframe_${coframe_component}_FOUND FALSE)
    set(coframe_${coframe_component}_PROBLEM "is not part of this installation")
    if(coframe_component MATCHES "^(coframe|rewind_new|rewind_plugin)$")
        set(coframe_${coframe_component}_FOUND TRUE)
    elseif(EXISTS "${CMAKE_CURRENT_LIST_DIR}/coframe-${coframe_component}-targets.cmake")
        include("${CMAKE_CURRENT_LIST_DIR}/coframe-${coframe_component}.cmake")
    endif()
    if(coframe_FIND_REQUIRED_${coframe_component} AND NOT coframe_${coframe_component}_FOUND)
        set(coframe_FOUND FALSE)
        string(APPEND coframe_NOT_FOUND_MESSAGE
               "coframe::${coframe_component} ${coframe_${coframe_component}_PROBLEM}. ")
    endif()
    unset(coframe_${coframe_component}_PROBLEM)
endforeach()
