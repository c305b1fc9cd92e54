// only: GNU 1[0-2]
// expect: g++ 12 destroys a temporary lambda twice
#include <coframe/tween.hpp>

#include <memory>

coframe::task<> fade(std::shared_ptr<float> alpha) {
    co_await coframe::tween([alpha]() -> float& { return *alpha; }, 1.0F, coframe::frames(12));
}
