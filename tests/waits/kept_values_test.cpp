// An event keeps, for a script that it has woken, the values that come before that script's turn.

#include "support/stage.hpp"

#include <memory>

namespace {

struct hit_stage : stage {
    event<int> hit;

    template <class T>
    static task<> add_up(event<T>& source, int& sum) {
        for (;;) {
            const T value = co_await source;
            if constexpr (std::is_same_v<T, int>)
                sum += value;
            else
                sum += *value;
        }
    }

    task<> take(int times) {
        while (times-- > 0) {
            const int value = co_await hit;
            note(value);
            co_await 0ms;
        }
    }

    task<> guard() {
        for (;;) {
            const auto first = co_await race(frames(5), hit);
            note(first.index() == 1 ? std::to_string(std::get<1>(first)) : "calm");
        }
    }

    task<> hear_twice() {
        for (;;) {
            const auto [left, right] = co_await all(hit, hit);
            note(std::to_string(left) + '=' + std::to_string(right));
        }
    }

    static task<> pass_on(event<int>& from, event<int>& to, int& strokes) {
        for (;;) {
            const int left = co_await from;
            ++strokes;
            if (left > 0) to.notify(left - 1);
        }
    }

    void hit_with(std::initializer_list<int> values) {
        for (const int value : values) hit.notify(value);
    }
};

task<> count(event<>& coin, int& times) {
    for (;;) {
        co_await coin;
        ++times;
    }
}

} // namespace

TEST_CASE_METHOD(hit_stage, "A loop over an event gets every value of a frame") {
    s.spawn(take(9));
    hit_with({10, 20, 30});
    CHECK(news_by(1) == "10@1 20@1 30@1");
}

TEST_CASE_METHOD(hit_stage, "Several notifies with no value before a turn are one") {
    event<> coin;
    int times = 0;
    s.spawn(count(coin, times));
    for (int i = 0; i < 3; ++i) coin.notify();
    run_to(2);
    CHECK(times == 1);
}

TEST_CASE_METHOD(hit_stage, "Kept values go into branches, and come back from the one that ends them") {
    s.spawn(guard());
    s.spawn(hear_twice());
    hit_with({1, 2});
    CHECK(news_by(6) == "1@1 2@1 1=1@1 2=2@1 calm@6");
}

TEST_CASE_METHOD(hit_stage, "A wait that suspends drops the kept values") {
    s.spawn(in_turn(take(2), in_turn(next_frame, take(9))));
    hit_with({1, 2, 3});
    run_to(3);
    hit.notify(4);
    CHECK(news_by(4) == "1@1 2@1 4@4");
}

TEST_CASE_METHOD(hit_stage,
                 "A script that is spawned gets none of its spawner's kept values, and leaves them be") {
    s.spawn(in_turn(then(take(1), [&] { s.spawn(take(9)); }), take(9)));
    hit_with({1, 2});
    CHECK(news_by(2) == "1@1 2@1");
}

TEST_CASE_METHOD(hit_stage, "A turn that comes in a pause ends the keeping") {
    const while_paused policy = GENERATE(while_paused::deliver, while_paused::ignore);
    hit = event<int>{policy};
    const scope world = s.make_scope();
    int sum = 0;
    world.spawn(add_up(hit, sum));
    hit_with({10, 20});
    hold still = world.pause();
    for (int i = 0; i < 50; ++i) {
        s.tick();
        hit.notify(1);
    }
    still.release();
    s.tick();
    CHECK(sum == (policy == while_paused::deliver ? 30 : 10));
}

TEST_CASE_METHOD(hit_stage, "A script does not hear its own notify, and a rally loses no stroke") {
    event<int> ping;
    event<int> pong;
    int echoes = 0;
    int strokes = 0;
    s.spawn(pass_on(hit, hit, echoes));
    s.spawn(pass_on(ping, pong, strokes));
    s.spawn(pass_on(pong, ping, strokes));
    hit.notify(5);
    ping.notify(9);
    run_to(3);
    CHECK(echoes == 1);
    CHECK(strokes == 10);
}

TEST_CASE_METHOD(hit_stage, "A paused listener holds on to no later values") {
    event<std::shared_ptr<int>> gift;
    const auto one = std::make_shared<int>(1);
    const scope world = s.make_scope();
    int paused_sum = 0;
    int sum = 0;
    world.spawn(add_up(gift, paused_sum));
    s.spawn(add_up(gift, sum));
    hold still = world.pause();
    for (int i = 0; i < 1000; ++i) {
        gift.notify(one);
        gift.notify(one);
        s.tick();
    }
    CHECK(sum == 2000);
    CHECK(one.use_count() == 3);
    still.release();
    s.tick();
    CHECK(paused_sum == 2);
    CHECK(one.use_count() == 1);
}

TEST_CASE_METHOD(hit_stage, "A long run of kept values goes with the script that is cancelled") {
    event<std::shared_ptr<int>> gift;
    const auto one = std::make_shared<int>(1);
    int sum = 0;
    const auto listener = s.spawn(add_up(gift, sum));
    for (int i = 0; i < 100'000; ++i) gift.notify(one);
    listener.cancel();
    CHECK(one.use_count() == 1);
}
