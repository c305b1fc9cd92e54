// expect: write until([&] { return ...; })
#include <coframe/task.hpp>

coframe::task<> enter(const bool& door_is_open) {
    co_await door_is_open;
}
