// expect: keep the scope in a variable, or it is closed at once
#include <coframe/scope.hpp>

void enter_level(coframe::scope& world) {
    world.make_scope("level");
}
