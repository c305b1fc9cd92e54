// expect: pass its result through a coframe::completion
#include <coframe/task.hpp>

coframe::task<> rest() {
    co_await std::suspend_always{};
}
