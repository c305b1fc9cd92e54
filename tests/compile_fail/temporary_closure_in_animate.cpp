// only: GNU 1[0-2]
// expect: g++ 12 destroys a temporary lambda twice
#include <coframe/animate.hpp>

#include <memory>

coframe::task<> fade(std::shared_ptr<float> alpha) {
    co_await coframe::animate(coframe::frames(12), [alpha](float t) { *alpha = t; });
}
