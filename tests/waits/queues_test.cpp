#include "support/stage.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <random>

namespace {

using reasons = std::vector<std::string>;

struct semaphore_stage : stage {
    semaphore seats{2};
    scope world = s.make_scope();

    task<> sitter(std::string name, int stay = 10) {
        const hold seat = co_await seats.acquire(name);
        note(name);
        co_await frames(stay);
    }
};

struct queue_stage : stage {
    wait_queue ready;
    scope world = s.make_scope();

    task<> waiter(std::string name, int delay = 0) {
        co_await frames(delay);
        co_await ready.wait("loading");
        note(name);
    }
};

} // namespace

TEST_CASE_METHOD(semaphore_stage, "A semaphore lets in as many as it has slots, and the rest in turn") {
    s.spawn(sitter("a", 5));
    s.spawn(sitter("b", 3));
    const auto third = s.spawn(sitter("c", 1));
    s.spawn(sitter("d", 9));
    s.spawn(sitter("e", 1));
    s.tick();
    third.cancel();
    CHECK(seats.available() == 0);
    CHECK(news_by(20) == "a@0 b@0 d@3 e@5");
    CHECK(seats.available() == 2);
}

TEST_CASE_METHOD(semaphore_stage, "try_acquire never takes a slot that a waiter is owed") {
    CHECK(seats.available() == 2);
    hold first = seats.try_acquire();
    hold second = seats.try_acquire("second");
    CHECK((first && second));
    CHECK_FALSE(seats.try_acquire());

    const auto waiting = s.spawn(sitter("a"));
    first.release();
    CHECK(seats.available() == 0);
    CHECK_FALSE(seats.try_acquire());
    second.release();
    CHECK(seats.available() == 1);
    waiting.cancel();
    CHECK(seats.available() == 2);
}

TEST_CASE_METHOD(semaphore_stage, "A semaphore passes over paused waiters, who keep their places") {
    hold first = seats.try_acquire();
    const hold second = seats.try_acquire();
    world.spawn(sitter("a"));
    s.spawn(sitter("b"));
    s.spawn(sitter("c"));
    if (GENERATE(false, true)) first.release();
    hold paused = world.pause();
    first.release();
    CHECK(news_by(5) == "b@1");
    paused.release();
    CHECK(news_by(40) == "a@11 c@21");
}

TEST_CASE_METHOD(semaphore_stage,
                 "A semaphore moves with its waiters, and abandons them when it is destroyed") {
    hold first = seats.try_acquire();
    const hold second = seats.try_acquire();
    s.spawn(sitter("woken"));
    const auto lost = s.spawn(sitter("lost"));
    task<hold> late = as_task(seats.acquire());
    {
        const semaphore moved = std::move(seats);
        first.release();
    }
    const auto too_late = s.spawn(std::move(late));
    CHECK(news_by(1) == "woken@1");
    CHECK(lost.state() == script_state::abandoned);
    CHECK(too_late.state() == script_state::abandoned);
}

TEST_CASE_METHOD(semaphore_stage, "A skip plays out the turns at a semaphore") {
    for (const char* name : {"a", "b", "c", "d", "e"}) world.spawn(sitter(name));
    CHECK(world.skip() == skip_result::done);
    CHECK(news() == "a@0 b@0 c@0 d@0 e@0");
}

TEST_CASE("A semaphore may have no slots, and refuses a negative number") {
    CHECK_FALSE(semaphore{0U}.try_acquire());
    CHECK(thrown_by<std::invalid_argument>([] { const semaphore seats{-1}; }) ==
          "coframe: a semaphore cannot have a negative number of slots");
}

TEST_CASE_METHOD(stage,
                 "A snapshot lists the oldest 32 holders of a gate or a semaphore, and counts them all") {
    gate input;
    semaphore seats{40};
    std::vector<hold> holds;
    for (int i = 0; i < 40; ++i) {
        holds.push_back(input.block(std::to_string(i)));
        holds.push_back(seats.try_acquire(std::to_string(i)));
    }
    s.spawn(input.opened());
    s.spawn(input.acquire());
    s.spawn(seats.acquire());
    const scheduler_snapshot shown = s.snapshot();
    for (const script_snapshot& script : shown.scripts) {
        CHECK(script.waits_for == (script.id == 3 ? "semaphore" : "gate"));
        CHECK(script.holder_count == 40);
        REQUIRE(script.holders.size() == 32);
        CHECK(reasons{script.holders.front(), script.holders.back()} == reasons{"0", "31"});
    }
    CHECK(input.holders().size() == 40);
}

TEST_CASE_METHOD(queue_stage, "wake_one wakes the longest waiter, and wake_all the rest") {
    CHECK_FALSE(ready.wake_one());
    s.spawn(waiter("c", 2));
    s.spawn(waiter("b", 1));
    s.spawn(waiter("a"));
    CHECK(news_by(2).empty());
    CHECK(ready.size() == 3);
    CHECK(ready.wake_one());
    CHECK(ready.size() == 2);
    CHECK(news_by(3) == "a@3");
    ready.wake_all();
    CHECK(ready.size() == 0);
    CHECK(news_by(4) == "c@4 b@4");
}

TEST_CASE_METHOD(queue_stage,
                 "The wake of a cancelled waiter passes on, and a destroyed queue abandons the rest") {
    const auto first = s.spawn(waiter("first"));
    s.spawn(waiter("second"));
    const auto third = s.spawn(waiter("third"));
    ready.wake_one();
    first.cancel();
    CHECK(news_by(1) == "second@1");
    ready = {};
    s.tick();
    CHECK(third.state() == script_state::abandoned);
}

TEST_CASE_METHOD(stage, "Waiters keep their places through any run of pauses and cancels") {
    struct ticket {
        script_handle<> script;
        const scope* home;
    };
    std::minstd_rand dice{GENERATE(1U, 2U)};
    const bool is_channel = GENERATE(false, true);
    channel<int> values;
    wait_queue queue;
    const std::array homes{s.make_scope(), s.make_scope(), s.make_scope()};
    std::array<hold, 3> pauses;
    std::vector<ticket> waiters;
    for (int round = 0; round < 3000; ++round) {
        const std::size_t which = dice() % 3;
        const auto action = dice() % 8;
        if (action < 3) pauses[which] = pauses[which] ? hold{} : homes[which].pause();
        if (action == 3 && !waiters.empty()) waiters[dice() % waiters.size()].script.cancel();
        std::erase_if(waiters, [](const ticket& each) { return each.script.done(); });
        const auto first =
            std::ranges::find_if(waiters, [](const ticket& each) { return !each.home->is_paused(); });
        if (first != waiters.end()) {
            is_channel ? values.send(1) : static_cast<void>(queue.wake_one());
            s.tick();
            REQUIRE(first->script.done());
            REQUIRE(s.size() == waiters.size() - 1);
        }
        for (auto i = dice() % 4 + (round % 300 < 60 ? 2 : 0); i > 0; --i) {
            any_wait wait = is_channel ? any_wait{values.receive()} : any_wait{queue.wait()};
            if (const scope& home = homes[dice() % 3]; !home.is_paused())
                waiters.push_back({home.spawn(std::move(wait.work)), &home});
        }
    }
}

TEST_CASE_METHOD(queue_stage, "The wake of a branch that loses its race passes on") {
    event<> other;
    s.spawn(race(other, waiter("loser")));
    s.spawn(waiter("next"));
    ready.wake_one();
    other.notify();
    CHECK(news_by(1) == "next@1");
}

TEST_CASE_METHOD(queue_stage, "A wake that was used, or that was for all, does not pass on") {
    const auto used = s.spawn(in_turn(waiter("used"), never));
    const auto one_of_all = s.spawn(waiter("one of all"));
    ready.wake_one();
    s.tick();
    ready.wake_all();
    const auto late = s.spawn(waiter("late"));
    used.cancel();
    one_of_all.cancel();
    CHECK(news_by(3) == "used@1");
    CHECK(ready.size() == 1);
    late.cancel();
    CHECK(ready.size() == 0);
}

TEST_CASE_METHOD(queue_stage,
                 "wake_one prefers waiters that are not paused, and the paused keep their places") {
    world.spawn(waiter("a"));
    world.spawn(waiter("b"));
    const auto dropped = world.spawn(waiter("dropped"));
    s.spawn(waiter("c"));
    hold paused = world.pause();
    ready.wake_one();
    dropped.cancel();
    CHECK(news_by(1) == "c@1");
    CHECK(ready.wake_one());
    CHECK(ready.size() == 1);
    s.spawn(waiter("d"));
    CHECK(news_by(2).empty());
    paused.release();
    CHECK(news_by(3) == "a@3");
    ready.wake_one();
    CHECK(news_by(4) == "b@4");
}

TEST_CASE_METHOD(queue_stage,
                 "Waiters that were passed over are woken by wake_all, and abandoned with the queue") {
    const auto passed = world.spawn(waiter("passed"));
    s.spawn(waiter("other"));
    hold paused = world.pause();
    ready.wake_one();
    const bool is_woken = GENERATE(false, true);
    if (is_woken) ready.wake_all();
    ready = {};
    s.tick();
    CHECK_FALSE(passed.done());
    paused.release();
    s.tick();
    CHECK(passed.state() == (is_woken ? script_state::finished : script_state::abandoned));
}

TEST_CASE_METHOD(queue_stage, "A queue moves with its waiters, whose labels show in snapshots") {
    s.spawn(ready.wait(std::string(100, 'x')));
    s.spawn(ready.wait());
    wait_queue moved = std::move(ready);
    CHECK(s.snapshot().scripts[0].waits_for == std::string(100, 'x'));
    CHECK(s.snapshot().scripts[1].waits_for == "wait_queue");
    moved.wake_all();
    s.flush();
    CHECK(s.size() == 0);
}

TEST_CASE_METHOD(queue_stage, "A queue blocks a skip") {
    world.spawn(waiter("a", 30));
    CHECK(world.skip() == skip_result::blocked);
    ready.wake_one();
    CHECK(world.skip() == skip_result::done);
}

TEST_CASE_METHOD(stage, "An event's waiters that missed it in a pause hear the next, or are abandoned") {
    std::optional<event<>> pressed{std::in_place, while_paused::ignore};
    const scope world = s.make_scope();
    const auto listener = world.spawn(after(*pressed, "heard"));
    hold paused = world.pause();
    pressed->notify();
    pressed->notify();
    const bool survives = GENERATE(false, true);
    if (!survives) pressed.reset();
    paused.release();
    if (survives) pressed->notify();
    CHECK(news_by(1) == (survives ? "heard@1" : ""));
    CHECK(listener.done());
}

TEST_CASE_METHOD(stage, "A channel keeps its order as it grows and shrinks by any amount") {
    channel<int> numbers;
    int sent = 0;
    int received = 0;
    for (int burst = 1; burst < 50; ++burst) {
        for (int i = 0; i < burst; ++i) numbers.send(sent++);
        while (numbers.size() > static_cast<std::size_t>(burst % 3) * 7)
            REQUIRE(*s.spawn(numbers.receive()).result() == received++);
    }
    CHECK(received == sent - 7);
}

TEST_CASE_METHOD(stage, "is_set tells of a value or an exception, and not of a dropped completion") {
    completion<int> loaded;
    completion<> failed;
    completion<> dropped;
    const auto setter = loaded.setter();
    CHECK_FALSE(loaded.is_set());
    setter.set(1);
    failed.setter().fail(std::make_exception_ptr(std::runtime_error("no")));
    static_cast<void>(dropped.setter());
    CHECK(loaded.is_set());
    CHECK(failed.is_set());
    CHECK_FALSE(dropped.is_set());
}

TEST_CASE_METHOD(stage, "A completion is wanted until it and every wait on it are gone") {
    CHECK_FALSE(completion_setter<>{}.is_wanted());
    std::optional<completion<>> loaded{std::in_place};
    const auto setter = loaded->setter();
    const auto waiting = s.spawn(*loaded);
    task<> unstarted = as_task(*loaded);
    loaded.reset();
    CHECK(setter.is_wanted());
    waiting.cancel();
    CHECK(setter.is_wanted());
    unstarted = {};
    CHECK_FALSE(setter.is_wanted());
}

TEST_CASE_METHOD(stage, "Schedulers may come and go at one completion, before and after it is set") {
    completion<> loaded;
    const auto setter = loaded.setter();
    s.spawn(after(loaded, "first"));
    scheduler{}.spawn(loaded);
    std::optional<scheduler> other{std::in_place};
    other->spawn(loaded);
    s.spawn(after(loaded, "second"));
    const auto third = s.spawn(after(loaded, "third"));
    setter.set();
    third.cancel();
    other.reset();
    CHECK(news_by(1) == "first@1 second@1");
}
