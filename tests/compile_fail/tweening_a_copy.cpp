// expect: tween needs a variable that it can assign to
#include <coframe/tween.hpp>

float x_of_hero();

coframe::task<> slide() {
    co_await coframe::tween(x_of_hero(), 5.0F, coframe::frames(12));
}
