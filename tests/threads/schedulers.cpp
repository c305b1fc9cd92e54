#include "support/stage.hpp"

#include <atomic>
#include <memory>
#include <thread>

namespace {

/// A little of everything, with an outcome that depends on the order in which it all ran.
class world {
public:
    explicit world(unsigned seed) : hash_(seed) {}

    void play(int ticks) {
        for (int i = 0; i < ticks; ++i) {
            town_.spawn("visitor", visit());
            town_.set_speed(1 + hash_ % 3);
            if (hash_ % 50 == 0) town_.cancel();
            bell_.notify(hash_);
            s_.tick();
        }
    }

    [[nodiscard]] unsigned hash() const { return hash_; }

private:
    task<> visit() {
        const unsigned heard = co_await bell_;
        co_await race(frames(heard % 7), all(next_frame, 30ms));
        const hold turn = co_await door_.acquire("a reason that is too long to fit inside a string");
        co_await next_frame;
        hash_ = hash_ * 31 + heard + static_cast<unsigned>(s_.frame());
    }

    unsigned hash_;
    event<unsigned> bell_;
    gate door_;
    scheduler s_;
    scope town_ = s_.make_scope();
};

unsigned played_alone(unsigned seed, int ticks) {
    world alone{seed};
    alone.play(ticks);
    return alone.hash();
}

void on_a_new_thread(const std::function<void()>& action) {
    std::thread{action}.join();
}

} // namespace

TEST_CASE("A scheduler may be made, ticked and destroyed on another thread each time") {
    std::unique_ptr<world> moving;
    on_a_new_thread([&] { moving = std::make_unique<world>(1U); });
    for (int i = 0; i < 20; ++i) {
        on_a_new_thread([&] { moving->play(5); });
        moving->play(5);
    }
    CHECK(moving->hash() == played_alone(1, 200));
    CHECK(moving->hash() != played_alone(2, 200));
    on_a_new_thread([&] { moving.reset(); });
}

TEST_CASE_METHOD(stage, "Tasks outlive the thread that made them") {
    std::vector<task<int>> tasks;
    on_a_new_thread([&] {
        for (int i = 0; i < 3000; ++i) tasks.push_back(give(i, frames(1 + i % 3)));
    });
    release_unused_memory();
    tasks.resize(2000);
    const auto script = s.spawn(all(std::move(tasks)));
    REQUIRE(end_of(script) == 3);
    for (int i = 0; i < 2000; ++i) REQUIRE((*script.result())[static_cast<std::size_t>(i)] == i);
}

TEST_CASE("Schedulers on several threads end as they do alone, while the pools are being released") {
    std::array<unsigned, 4> hashes{};
    std::atomic<std::size_t> finished = 0;
    std::vector<std::thread> threads;
    for (unsigned i = 0; i < hashes.size(); ++i)
        threads.emplace_back([&, i] {
            for (int round = 0; round < 3; ++round) hashes[i] = played_alone(i, 300), release_unused_memory();
            ++finished;
        });
    for (int i = 0; i < 100 && finished < hashes.size(); ++i) release_unused_memory();
    for (std::thread& thread : threads) thread.join();
    for (unsigned i = 0; i < hashes.size(); ++i) CHECK(hashes[i] == played_alone(i, 300));
}

TEST_CASE("A scheduler that is stuck in a script holds up no other") {
    std::atomic<bool> stuck = false;
    std::thread slow{[&] {
        scheduler s;
        s.spawn(then(next_frame, [&] {
            for (stuck = true; stuck;) std::this_thread::yield();
        }));
        s.tick();
    }};
    while (!stuck) std::this_thread::yield();
    const unsigned meanwhile = played_alone(5, 100);
    stuck = false;
    slow.join();
    CHECK(meanwhile == played_alone(5, 100));
}

TEST_CASE("A thread's own scheduler is destroyed with it, and its scripts may still make tasks then") {
    int destroyed = 0;
    on_a_new_thread([&] {
        // Made before the thread's first task, so destroyed after whatever that sets up.
        thread_local std::unique_ptr<scheduler> own;
        own = std::make_unique<scheduler>();
        for (int i = 0; i < 500; ++i)
            own->spawn(on_destruction([&] { destroyed += *scheduler{}.spawn(give(1)).result(); }));
    });
    CHECK(destroyed == 500);
}
