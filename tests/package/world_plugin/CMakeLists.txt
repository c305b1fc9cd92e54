# A plug-in with a rewindable world, in a host that knows nothing of coframe. It is linked in the right way, and
# in the way that is refused.
cmake_minimum_required(VERSION 3.21)
project(world_plugin LANGUAGES CXX)
find_package(coframe REQUIRED COMPONENTS rewind_plugin)

add_executable(plain_host plain_host.cpp)
target_link_libraries(plain_host PRIVATE ${CMAKE_DL_LIBS})

foreach(target rewind_plugin rewind_new)
    add_library(with_${target} MODULE guest.cpp)
    target_link_libraries(with_${target} PRIVATE coframe::${target})
endforeach()
