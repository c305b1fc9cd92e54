// expect: until needs a function to test each tick
#include <coframe/until.hpp>

coframe::task<> enter(const bool& door_is_open) {
    co_await coframe::until(door_is_open);
}
