# A program of its own, because it replaces operator new and sets the memory resource for the whole process.
if(NOT COFRAME_NO_POOL)
    coframe_add_test(allocations)
endif()
