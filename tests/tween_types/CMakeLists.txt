coframe_require(PACKAGE glm)
coframe_require(PACKAGE SDL2)
coframe_add_test(tween_types SOURCES tween_types_test.cpp LIBRARIES glm::glm)
# Only SDL's types are used, so its library is not linked.
target_include_directories(tween_types_tests SYSTEM PRIVATE ${SDL2_INCLUDE_DIRS})

# A program of its own, since its macro changes glm's types.
coframe_add_program(simd_vectors SOURCES simd_vectors.cpp LIBRARIES glm::glm)
add_test(NAME tween_types.simd COMMAND simd_vectors)
