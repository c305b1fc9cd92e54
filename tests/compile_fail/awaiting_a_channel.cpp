// expect: write co_await channel.receive()
#include <coframe/channel.hpp>
#include <coframe/task.hpp>

coframe::task<> listen(coframe::channel<int>& orders) {
    co_await orders;
}
