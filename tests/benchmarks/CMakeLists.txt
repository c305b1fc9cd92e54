coframe_require(PACKAGE benchmark)

coframe_add_program(benchmarks
                    SOURCES bare.cpp crowds.cpp growth.cpp growth_in_crowds.cpp lifetimes.cpp measure.cpp
                            side_by_side.cpp
                    LIBRARIES benchmark::benchmark_main Threads::Threads)

coframe_add_program(debug_turn SOURCES debug_turn.cpp)

# It replaces operator new, so it is a program of its own.
coframe_add_program(rewind_benchmarks SOURCES rewind.cpp
                    LIBRARIES coframe::rewind_new benchmark::benchmark_main ${CMAKE_DL_LIBS})

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(luajit QUIET IMPORTED_TARGET luajit)
endif()

# Adds the sources if what they measure is there.
function(benchmark_if target)
    if(TARGET ${target})
        target_sources(benchmarks PRIVATE ${ARGN})
        target_link_libraries(benchmarks PRIVATE ${target})
    endif()
endfunction()
benchmark_if(PkgConfig::luajit lua.cpp)
benchmark_if(coframe::fiber fibers.cpp)
benchmark_if(coframe::journal journal.cpp journal_growth.cpp)
