// expect: a number has no unit; write frames(n)
#include <coframe/task.hpp>

coframe::task<> rest() {
    co_await 0.5;
}
