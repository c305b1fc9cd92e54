// expect: write co_await gate.opened() or gate.acquire()
#include <coframe/gate.hpp>
#include <coframe/task.hpp>

coframe::task<> walk(coframe::gate& input) {
    co_await input;
}
