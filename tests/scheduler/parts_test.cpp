// The scheduler's parts, each alone.

#include "support/catch.hpp"

#include "../../lib/scheduler/run/engine.hpp"

#include <coframe/scheduler.hpp>

#include <algorithm>
#include <array>
#include <deque>
#include <random>
#include <stdexcept>

namespace {

namespace inner = coframe::detail;

struct item : inner::link<> {
    std::uint64_t key = 0;
    int visits = 0;
};

bool has_lower_key(const item& a, const item& b) noexcept {
    return a.key < b.key;
}

} // namespace

TEST_CASE("A list's sort is stable") {
    std::mt19937 random{1};
    std::deque<item> items(500);
    inner::list<item> listed;
    for (item& each : items) {
        each.key = random() % 20;
        each.visits = static_cast<int>(listed.back() ? listed.back()->visits + 1 : 0);
        listed.push_back(each);
    }
    listed.sort(has_lower_key);
    std::vector<std::pair<std::uint64_t, int>> backwards;
    for (const item* each = listed.back(); each; each = listed.before(*each))
        backwards.emplace_back(each->key, each->visits);
    CHECK(backwards.size() == items.size());
    CHECK(std::is_sorted(backwards.rbegin(), backwards.rend()));
}

TEST_CASE("Sorted runs give the least item, whichever have come and gone") {
    std::mt19937 random{2};
    std::deque<item> items(200);
    inner::sorted_runs<item, has_lower_key> queue;
    int wrong = 0;
    for (int step = 0; step < 3000; ++step) {
        item& chosen = items[random() % items.size()];
        if (chosen.is_linked()) {
            chosen.unlink();
        } else {
            chosen.key = random();
            queue.push(chosen);
        }
        const item* least = nullptr;
        for (const item& each : items)
            if (each.is_linked() && (!least || each.key < least->key)) least = &each;
        if (queue.first() != least) ++wrong;
    }
    CHECK(wrong == 0);
}

TEST_CASE("The wheel hands out each sleeper on time and only a few times, whatever its steps") {
    const unsigned most_bits = GENERATE(4U, 14U, 40U);
    const bool is_wide = GENERATE(false, true);
    std::mt19937_64 random{most_bits};
    const auto some_frames = [&](unsigned bits) { return 1 + (random() >> (63 - random() % bits)); };
    std::deque<item> sleepers(100);
    inner::timing_wheel<item> wheel;
    int late = 0;
    int most_visits = 0;
    for (int step = 0; step < 400; ++step) {
        if (is_wide && step == 20) wheel.fit(1000);
        for (item& each : sleepers) {
            if (each.is_linked()) continue;
            each.key = wheel.now() + some_frames(most_bits);
            each.visits = 0;
            wheel.file(each, each.key);
        }
        const std::uint64_t frame = wheel.now() + some_frames(step % 3 == 0 ? std::min(most_bits, 22U) : 2);
        wheel.move_to(frame, [&](item& each) {
            most_visits = std::max(most_visits, ++each.visits);
            each.key > frame ? wheel.file(each, each.key) : each.unlink();
        });
        for (const item& each : sleepers)
            if (each.is_linked() != (each.key > frame)) ++late;
    }
    CHECK(late == 0);
    CHECK(most_visits <= 26);
}

TEST_CASE("The tray brings items to their lists in order, but for those that have left") {
    const auto count = GENERATE(std::size_t{5}, std::size_t{16}, std::size_t{50});
    std::deque<item> items(count);
    std::array<inner::list<item>, 3> lists;
    std::array<std::vector<const item*>, 3> expected;
    inner::filing_tray<item> tray;
    for (std::size_t i = 0; i < count; ++i) {
        tray.add(items[i], lists.at(i % 3));
        i % 4 == 1 ? items[i].unlink() : expected.at(i % 3).push_back(&items[i]);
    }
    tray.flush();
    for (std::size_t i = 0; i < 3; ++i) {
        std::vector<const item*> filed;
        lists.at(i).for_each([&](const item& each) { filed.push_back(&each); });
        CHECK(filed == expected.at(i));
    }
}

TEST_CASE("A result stays with its script when that gets extras, and goes when it is dropped") {
    const bool gets_extras = GENERATE(false, true);
    const bool is_dropped = GENERATE(false, true);
    const inner::ref<inner::counted> parcel{new inner::parcel<int>{7}};
    {
        inner::script_annex annex;
        annex.keep_result(*parcel);
        if (gets_extras) annex.need_extras().closes_scope = true;
        CHECK((annex.extras() != nullptr) == gets_extras);
        CHECK(annex.result() == parcel.get());
        if (is_dropped) annex.drop_result();
        CHECK(annex.result() == (is_dropped ? nullptr : parcel.get()));
        CHECK(parcel->is_shared() == !is_dropped);
    }
    CHECK(!parcel->is_shared());
}

TEST_CASE("The table keeps scripts in order as they come and go, and gives back its pages") {
    std::mt19937 random{3};
    std::deque<inner::script> records(30'000);
    std::vector<inner::script*> live;
    inner::script_table table;
    for (inner::script& record : records) {
        table.make_room();
        table.add(record);
        live.push_back(&record);
        if (live.size() < 300) continue;
        const auto gone = live.begin() + static_cast<std::ptrdiff_t>(random() % live.size());
        table.remove(**gone);
        live.erase(gone);
    }
    CHECK(table.size() == live.size());
    CHECK(std::ranges::is_sorted(live, {}, &inner::script::slot));
    CHECK(std::ranges::all_of(
        live, [&](inner::script* each) { return table.place_of(*each).turn().runner == each; }));

    for (const inner::script* record : live) table.remove(*record);
    int pages = 0;
    for (std::size_t number = 0; number < table.page_count(); ++number)
        pages += table.page_at(number) ? 1 : 0;
    CHECK(pages <= 2);
}

TEST_CASE("The run queue gives sleepers in spawn order once their time has come") {
    coframe::scheduler outside;
    const coframe::scope place = outside.make_scope();
    inner::run_queue queue;
    inner::timeline& ticks = queue.main_timeline();
    inner::scope_state& home = *inner::scope_access::state_of(place);
    home.time_source = &ticks;
    home.follow(ticks.clock(), 1, 0, false);

    std::array<inner::script, 3> records;
    for (inner::script& record : records) {
        record.scope = &home;
        queue.table().make_room();
        queue.table().add(record);
    }
    queue.put_to_sleep(records[2], {1, 0});
    queue.put_to_sleep(records[1], {40, 0});
    queue.put_to_sleep(records[0], {1, 500'000'000});
    queue.begin_tick(ticks, {2, 0}, 0);

    CHECK(queue.table().page_at(0)->ready == 0b101);
    CHECK(&queue.take_next(records[0], queue.table().place_of(records[0])) == records.data());
    CHECK(records[0].time() == inner::frame_time{0, 500'000'000});
    CHECK(records[1].time() - home.now() == inner::frame_time{38, 0});
    queue.withdraw(records[2]);
    CHECK(queue.table().first_ready_page() == inner::script_table::no_page);
    home.orphan();
}

TEST_CASE("The guard counts waits by the round, and gives each branch a few of its own") {
    inner::runaway_guard guard;
    inner::script record;
    inner::branch side;
    guard.begin_round();
    int allowed = 0;
    while (guard.count_wait(record, side) == inner::cancel_reason::none) ++allowed;
    CHECK(allowed == 1'000'015);
    guard.begin_round();
    CHECK(guard.count_wait(record, record) == inner::cancel_reason::none);
    CHECK_THROWS_AS(guard.admit_skip(256), std::length_error);
}

TEST_CASE("Skip requests come in order, and one waits for a skip of a scope inside its own") {
    coframe::scheduler outside;
    const coframe::scope outer_scope = outside.make_scope();
    const coframe::scope inner_scope = outer_scope.make_scope();
    inner::scope_state& outer = *inner::scope_access::state_of(outer_scope);
    inner::scope_state& nested = *inner::scope_access::state_of(inner_scope);
    inner::skip_requests skips;
    inner::list<inner::skip_request> pending;

    skips.defer(nested, 1);
    CHECK(skips.blocker_of(outer) == nullptr);
    const auto first = skips.take_next(pending);
    {
        inner::skip_requests::running under_way{skips, *first};
        skips.defer(outer, 2);
        CHECK(skips.take_next(pending) == nullptr);
        under_way.stop_ticking();
    }
    REQUIRE(skips.blocker_of(nested) != nullptr);
    CHECK(skips.take_next(pending)->ticks == 2);
    CHECK(skips.blocker_of(nested) == nullptr);
}

TEST_CASE("The failure log keeps a failure until there is somebody to tell") {
    inner::failure_log log;
    std::string told;
    log.report("first", 3, std::make_exception_ptr(std::runtime_error("no")));
    log.set_handler([&](const coframe::script_failure& failure) { told += failure.name; });
    CHECK(told == "first");
    log.set_handler({});
    log.report("second", 4, std::make_exception_ptr(std::runtime_error("no")));
    CHECK_THROWS_AS(log.raise(), coframe::script_error);
    CHECK_NOTHROW(log.raise());
}
