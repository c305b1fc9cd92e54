// only: GNU 12
// expect: name it first
#include <coframe/fiber.hpp>

#include <string>

coframe::task<> mistake(std::string name) {
    co_await coframe::fiber([name] { return name.size(); });
}
