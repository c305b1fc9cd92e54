// expect: give the lambda the return type -> T&
#include <coframe/tween.hpp>

coframe::task<> slide(float& x) {
    co_await coframe::tween([&] { return x; }, 5.0F, coframe::frames(12));
}
