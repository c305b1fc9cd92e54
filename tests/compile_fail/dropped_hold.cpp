// expect: keep the hold in a variable, or it is released at once
#include <coframe/gate.hpp>

void lock(coframe::gate& input) {
    input.block("attack");
}
