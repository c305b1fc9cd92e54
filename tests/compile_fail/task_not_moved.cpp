// expect: hand it over with std::move(task)
#include <coframe/task.hpp>

coframe::task<> play(coframe::task<> scene) {
    co_await scene;
}
