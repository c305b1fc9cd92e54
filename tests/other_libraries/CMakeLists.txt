find_path(COFRAME_ASIO_FOLDER asio/awaitable.hpp)
coframe_require(FOUND COFRAME_ASIO_FOLDER Asio)
coframe_add_test(other_libraries LIBRARIES coframe::rewind_new)
target_include_directories(other_libraries_tests SYSTEM PRIVATE "${COFRAME_ASIO_FOLDER}")
# Asio 1.22 does not see that a newer clang has coroutines.
target_compile_definitions(other_libraries_tests PRIVATE ASIO_HAS_CO_AWAIT=1 ASIO_HAS_STD_COROUTINE=1)
