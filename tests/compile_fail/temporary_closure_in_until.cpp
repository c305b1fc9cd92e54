// only: GNU 1[0-2]
// expect: g++ 12 destroys a temporary lambda twice
#include <coframe/until.hpp>

#include <string>

coframe::task<> await_name(const std::string& typed, std::string name) {
    co_await coframe::until([&typed, name] { return typed == name; });
}
