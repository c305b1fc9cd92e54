// expect: write co_await next_frame
#include <coframe/task.hpp>

coframe::task<> rest() {
    co_yield 0;
}
