// expect: a number has no unit; write frames(n)
#include <coframe/tween.hpp>

coframe::task<> slide(float& x) {
    co_await coframe::tween(x, 5.0F, 0.2);
}
