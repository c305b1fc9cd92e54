// expect: hand them over with std::move(tasks)
#include <coframe/all.hpp>

coframe::task<> play(std::vector<coframe::task<>> scenes) {
    co_await coframe::all(scenes);
}
