// expect: a number has no unit
#include <coframe/fiber.hpp>

void mistake() {
    coframe::this_fiber::wait(30);
}
