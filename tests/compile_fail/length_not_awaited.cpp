// expect: a length does nothing until you co_await it
#include <coframe/waits.hpp>

coframe::task<> rest() {
    coframe::frames(30);
    co_return;
}
