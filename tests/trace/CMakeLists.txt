coframe_require(TARGET coframe::trace)
coframe_add_test(trace LIBRARIES coframe::trace)
