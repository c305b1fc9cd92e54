// expect: keep the scope in a variable, and spawn in that
#include <coframe/scope.hpp>
#include <coframe/waits.hpp>

void enter_level(coframe::scope& world) {
    world.make_scope("level").spawn(coframe::never);
}
