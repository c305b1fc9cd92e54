// only: GNU 1[0-2]
// expect: g++ 12 destroys a temporary lambda twice
#include <coframe/scope.hpp>

#include <string>

coframe::task<> show(std::string text);

coframe::task<> talk(coframe::scope& ui, std::string text) {
    co_await ui.run([text] { return show(text); });
}
