// expect: wrap an argument in std::ref
#include <coframe/scope.hpp>

coframe::task<> heal(int& hp);

void drink(coframe::scope& world, int& hp) {
    world.spawn(heal, hp);
}
