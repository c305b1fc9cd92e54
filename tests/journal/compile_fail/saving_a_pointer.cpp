// expect: a save cannot hold a pointer or a view
#include <coframe/journal.hpp>

coframe::task<> greet(coframe::journal& j) {
    co_await j.step("pick", [] { return "hello"; });
}
