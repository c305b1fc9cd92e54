// Scripts that loop over an event<> listen in the lane. Each case runs with the lane and without it.

#include "support/stage.hpp"

#include <coframe/detail/scheduler/validate.hpp>

#include <deque>
#include <memory>

namespace {

task<> count(event<>& bell, int& heard) {
    for (;;) {
        co_await bell;
        ++heard;
    }
}

task<> count_in_tasks(event<>& bell, int& heard) {
    for (;;) co_await then(bell, [&] { ++heard; });
}

task<> answer(event<>& bell, event<>& other, int& heard) {
    for (;;) {
        co_await bell;
        ++heard;
        other.notify();
    }
}

struct listener_stage : stage {
    event<> bell;
    int heard = 0;

    void choose_lane() { detail::use_lane(s, GENERATE(false, true)); }

    void ring(int frames) {
        while (frames-- > 0) {
            bell.notify();
            detail::validate(s);
            s.tick();
            detail::validate(s);
        }
    }
};

} // namespace

TEST_CASE_METHOD(listener_stage,
                 "A listener hears each frame's notifies as one, and nothing in a quiet frame") {
    choose_lane();
    s.spawn(count(bell, heard));
    s.spawn(count_in_tasks(bell, heard));
    ring(3);
    run_to(6);
    bell.notify();
    ring(1);
    CHECK(heard == 8);
    CHECK(s.snapshot().scripts.front().waits_for == "event");
}

TEST_CASE_METHOD(listener_stage, "Listeners keep their events while other scripts come and go around them") {
    choose_lane();
    std::deque<event<>> bells(7);
    std::vector<int> counts(700);
    std::vector<script_handle<>> fillers;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        s.spawn(count(bells[i % bells.size()], counts[i]));
        for (int filler = 0; filler < 9; ++filler) fillers.push_back(s.spawn(never));
    }
    std::vector<int> expected(counts.size());
    for (std::size_t frame = 0; frame < 40; ++frame) {
        if (frame == 20)
            for (const script_handle<>& filler : fillers) filler.cancel();
        bells[frame % bells.size()].notify();
        for (std::size_t i = frame % bells.size(); i < counts.size(); i += bells.size()) ++expected[i];
        for (int i = 0; i < 64; ++i) s.spawn(next_frame);
        s.tick();
        detail::validate(s);
    }
    CHECK(counts == expected);
}

TEST_CASE_METHOD(listener_stage, "A listener that is paused hears a notify as its event's rule says") {
    choose_lane();
    const while_paused policy = GENERATE(while_paused::deliver, while_paused::ignore);
    bell = event<>{policy};
    const scope world = s.make_scope();
    world.spawn(count(bell, heard));
    ring(3);
    {
        const hold still = world.pause();
        ring(2);
    }
    s.tick();
    CHECK(heard == (policy == while_paused::deliver ? 4 : 3));
}

TEST_CASE_METHOD(listener_stage,
                 "A listener is abandoned with its event, after it has heard the last notify") {
    choose_lane();
    const bool is_woken = GENERATE(false, true);
    auto own = std::make_unique<event<>>();
    const auto listener = s.spawn(repeated(3, [&] { return then(*own, [&] { ++heard; }); }));
    for (int frame = 0; frame < 2; ++frame) {
        own->notify();
        s.tick();
    }
    if (is_woken) own->notify();
    own.reset();
    s.tick();
    CHECK(heard == (is_woken ? 3 : 2));
    CHECK(listener.state() == (is_woken ? script_state::finished : script_state::abandoned));
}

TEST_CASE_METHOD(listener_stage, "A listener that is cancelled, woken or not, hears no more") {
    choose_lane();
    const auto first = s.spawn(count(bell, heard));
    const auto second = s.spawn(count(bell, heard));
    ring(3);
    first.cancel();
    bell.notify();
    second.cancel();
    ring(2);
    CHECK(heard == 6);
}

TEST_CASE_METHOD(listener_stage, "Two listeners that wake each other without end are stopped at the same lap",
                 "[.millions]") {
    choose_lane();
    collect_failures();
    event<> reply;
    int replies = 0;
    s.spawn(answer(bell, reply, heard));
    ring(3);
    s.spawn(answer(reply, bell, replies));
    ring(1);
    CHECK(heard == 3 + 1'000'001);
    REQUIRE(!failures.empty());
    CHECK_THAT(message_of<std::length_error>(failures.front().error), contains("runaway"));
}
