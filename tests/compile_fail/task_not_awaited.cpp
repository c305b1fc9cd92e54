// expect: a task does nothing until you co_await it or spawn it
#include <coframe/task.hpp>

coframe::task<> swing();

coframe::task<> attack() {
    swing();
    co_return;
}
