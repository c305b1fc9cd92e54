#include "support/stage.hpp"

#include <array>
#include <memory>
#include <vector>

namespace {

struct hit_stage : stage {
    event<int> hit;
    scope world = s.make_scope();

    task<> listen(const subscription<int>& hits) {
        for (;;) note(co_await hits);
    }
};

} // namespace

TEST_CASE_METHOD(stage, "The sender goes on first, and each waiter wakes once, in spawn order") {
    event<> bell;
    s.spawn(then(after(bell, "first"), [&] { bell.notify(); }));
    s.spawn(after(then(frames(10), [&] { bell.notify(); }), "sender"));
    s.spawn(in_turn(after(bell, "third"), after(bell, "third again")));
    CHECK(news_by(12) == "sender@10 first@10 third@10");
}

TEST_CASE_METHOD(hit_stage, "An event remembers nothing for a script that it has not woken") {
    hit.notify(1);
    s.spawn(in_turn(report(as_task(hit)), report(as_task(hit))));
    CHECK(news_by(2).empty());
    hit.notify(2);
    hit.notify(3);
    CHECK(news_by(4) == "2@3 3@3");
}

TEST_CASE_METHOD(stage, "Each waiter and subscriber gets a copy of its own") {
    event<std::string> said;
    const auto heard = said.subscribe();
    const auto first = s.spawn(said);
    const auto second = s.spawn(said);
    const auto third = s.spawn(heard);
    const std::string words(100, 'x');
    said.notify(words);
    s.flush();
    CHECK(*first.result() == words);
    CHECK(*second.result() == words);
    CHECK(*third.result() == words);
}

TEST_CASE_METHOD(hit_stage, "A waiter that has been notified keeps its value when the event goes") {
    s.spawn(report(as_task(hit)));
    hit.notify(50);
    hit = {};
    CHECK(news_by(1) == "50@1");
}

TEST_CASE_METHOD(stage, "A value is freed when its last waiter has run or been cancelled") {
    event<std::shared_ptr<int>> shared;
    const auto value = std::make_shared<int>();
    s.spawn(for_effect(as_task(shared)));
    const auto cancelled = s.spawn(shared);
    shared.notify(value);
    cancelled.cancel();
    s.tick();
    CHECK(value.use_count() == 1);
}

TEST_CASE_METHOD(hit_stage, "A paused script misses an event that ignores it, and gets a plain one late") {
    event<> confirm{while_paused::ignore};
    const scope inner = world.make_scope();
    inner.spawn(after(confirm, "confirmed"));
    world.spawn(report(as_task(hit)));
    s.spawn(after(confirm, "not paused"));
    hold paused = world.pause();
    confirm.notify();
    hit.notify(4);
    run_to(5);
    paused.release();
    CHECK(news_by(7) == "not paused@1 4@6");

    event<> moved = std::move(confirm);
    paused = world.pause();
    moved.notify();
    paused.release();
    CHECK(news_by(8).empty());
    moved.notify();
    CHECK(news_by(9) == "confirmed@9");
}

TEST_CASE_METHOD(hit_stage, "An event moves with its waiters and subscriptions") {
    const auto hits = hit.subscribe();
    s.spawn(report(as_task(hit)));
    s.spawn(listen(hits));
    event<int> target;
    const auto overwritten = s.spawn(target);
    event<int> between = std::move(hit);
    target = std::move(between);
    target.notify(3);
    CHECK(news_by(1) == "3@1 3@1");
    CHECK(overwritten.state() == script_state::abandoned);
}

TEST_CASE_METHOD(hit_stage, "One event serves several schedulers, and outlives them") {
    s.spawn(report(as_task(hit)));
    scheduler other;
    const auto there = other.spawn(hit);
    scheduler{}.spawn(hit);
    hit.notify(2);
    CHECK(news_by(1) == "2@1");
    CHECK_FALSE(there.done());
    other.tick();
    CHECK(*there.result() == 2);
}

TEST_CASE_METHOD(stage, "A subscriber sees both hits that come between two ticks, at the tick") {
    event<int> hit;
    int hp = 100;
    s.spawn([&]() -> task<> {
        const auto hits = hit.subscribe();
        for (;;) {
            const int damage = co_await hits;
            hp -= damage;
        }
    });
    hit.notify(12);
    hit.notify(5);
    CHECK(hp == 100);
    s.tick();
    CHECK(hp == 83);
}

TEST_CASE_METHOD(hit_stage, "A subscription queues in order from when it is made, however many come") {
    hit.notify(-1);
    const auto hits = hit.subscribe();
    int next = 0;
    std::string expected;
    for (int round = 1; round <= 12; ++round) {
        for (int i = 0; i < round; ++i) hit.notify(next++);
        s.spawn(report(as_task(hits)));
    }
    CHECK(hits.size() == static_cast<std::size_t>(next - 12));
    s.spawn(listen(hits));
    for (int i = 0; i < next; ++i) expected += std::to_string(i) + "@0 ";
    CHECK(news() + ' ' == expected);
}

TEST_CASE_METHOD(hit_stage, "A subscription queues in a pause, even for an event that ignores the paused") {
    hit = event<int>{while_paused::ignore};
    const auto hits = hit.subscribe();
    world.spawn(listen(hits));
    hold paused = world.pause();
    hit.notify(1);
    hit.notify(2);
    run_to(3);
    paused.release();
    CHECK(news_by(5) == "1@4 2@4");
}

TEST_CASE_METHOD(hit_stage, "A subscription that outlives its event is drained and then abandoned") {
    const auto hits = hit.subscribe();
    const auto script = s.spawn(in_turn(frames(GENERATE(0, 1)), listen(hits)));
    hit.notify(1);
    hit.notify(2);
    hit = {};
    CHECK(news_by(1) == "1@1 2@1");
    CHECK(script.state() == script_state::abandoned);
}

TEST_CASE_METHOD(hit_stage,
                 "A subscription moves while it is waited on, and without one the wait is abandoned") {
    auto hits = hit.subscribe();
    const auto dropped = s.spawn(in_turn(report(as_task(hits)), hits));
    const auto unsubscribed = s.spawn(subscription<int>{});
    subscription<int> moved = std::move(hits);
    hit.notify(1);
    CHECK(news_by(1) == "1@1");
    moved = {};
    hit.notify(2);
    s.tick();
    CHECK(dropped.state() == script_state::abandoned);
    CHECK(unsubscribed.state() == script_state::abandoned);
}

TEST_CASE_METHOD(stage, "A subscription to an event without a value counts, and a lost race costs it none") {
    event<> bell;
    const auto rings = bell.subscribe();
    s.spawn(race(bell, rings));
    bell.notify();
    bell.notify();
    s.tick();
    CHECK(rings.size() == 2);
    CHECK(s.spawn(rings).done());
    CHECK(rings.size() == 1);
}

TEST_CASE("One notify wakes a crowd of scripts and branches in two schedulers, each in its turn") {
    constexpr int crowd = 1000;
    event<int> bell;
    std::array<std::vector<int>, 2> heard;
    std::array<std::vector<int>, 2> expected;
    std::array<scheduler, 2> worlds;
    const auto listen = [&](std::size_t world, int number) -> task<> {
        co_await frames(number % 400 < 200 ? 1 : 1 + number % 3); // so they do not listen in spawn order
        const int value = co_await bell;
        heard[world].push_back(number + value);
    };
    for (int number = 0; number < crowd; ++number) {
        const std::size_t world = number % 150 < 100 ? 0 : 1;
        expected[world].push_back(number + crowd);
        if (number % 90 == 0)
            worlds[world].spawn(race(listen(world, number), never));
        else
            worlds[world].spawn(listen(world, number));
    }
    for (int frame = 0; frame < 3; ++frame)
        for (scheduler& each : worlds) each.tick();

    bell.notify(crowd);
    for (scheduler& each : worlds) each.flush();
    CHECK(heard == expected);
}
