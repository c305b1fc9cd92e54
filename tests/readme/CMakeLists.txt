coframe_require(TARGET coframe::journal)

# It is apart from the manual's other examples, because it replaces operator new.
coframe_add_test(readme LIBRARIES coframe::journal coframe::rewind_new)
