// With this macro, the length() of a glm vector is no constant.
#define GLM_FORCE_INTRINSICS
#include <coframe/coframe.hpp>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

int main() {
    using coframe::frames;
    coframe::scheduler scripts;
    glm::vec3 place{0, 0, 0};
    glm::vec4 colour{1, 1, 1, 1};
    glm::ivec3 cell{0, 0, 0};
    scripts.spawn(coframe::tween(place, {4, 8, 12}, frames(4)));
    scripts.spawn(coframe::tween_by(colour, {0, 0, 0, -1}, frames(4)));
    scripts.spawn(coframe::tween(cell, {4, 7, -4}, frames(4)));
    scripts.tick();
    const bool is_right =
        place == glm::vec3{1, 2, 3} && colour == glm::vec4{1, 1, 1, 0.75F} && cell == glm::ivec3{1, 2, -1};
    return is_right ? 0 : 1;
}
