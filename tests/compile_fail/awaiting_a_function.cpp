// expect: a function cannot be awaited; call it
#include <coframe/task.hpp>

coframe::task<> swing();

coframe::task<> attack() {
    co_await swing;
}
