// expect: a coroutine needs no fiber
#include <coframe/fiber.hpp>

coframe::task<> patrol();

auto mistake = coframe::fiber(patrol);
