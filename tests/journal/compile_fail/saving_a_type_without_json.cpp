// expect: give it to_json and from_json
#include <coframe/journal.hpp>

struct sword {};

coframe::task<> loot(coframe::journal& j) {
    co_await j.step("find", [] { return sword{}; });
}
