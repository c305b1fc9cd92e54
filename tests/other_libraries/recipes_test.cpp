#include "support/catch.hpp"

#include <coframe/coframe.hpp>
#include <coframe/rewind.hpp>

#include <asio/bind_cancellation_slot.hpp>
#include <asio/co_spawn.hpp>
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>
#include <asio/use_awaitable.hpp>

#include <functional>
#include <future>
#include <map>
#include <thread>

using namespace std::chrono_literals;
using coframe::script_state;

namespace {

template <class T>
coframe::task<T> from_asio(asio::io_context& io, asio::awaitable<T> work) {
    coframe::completion<T> result;
    const auto strand = asio::make_strand(io);
    const auto stop = std::make_shared<asio::cancellation_signal>();
    auto finish = [stop, done = result.setter()](std::exception_ptr error, auto... value) {
        error ? done.fail(error) : done.set(std::move(value)...);
    };
    asio::co_spawn(strand, std::move(work), asio::bind_cancellation_slot(stop->slot(), std::move(finish)));
    const coframe::on_cancel pass_on{
        [&] { asio::post(strand, [stop] { stop->emit(asio::cancellation_type::terminal); }); }};
    co_return co_await result;
}

template <class T>
coframe::completion<std::future<T>> when_ready(std::future<T> pending) {
    coframe::completion<std::future<T>> ready;
    std::thread{[pending = std::move(pending), done = ready.setter()]() mutable {
        pending.wait();
        done.set(std::move(pending));
    }}.detach();
    return ready;
}

struct engine_signal {
    std::map<int, std::function<void(int)>> slots;
    int last_id = 0;

    int connect(std::function<void(int)> slot) {
        slots.emplace(++last_id, std::move(slot));
        return last_id;
    }
    void disconnect(int id) { slots.erase(id); }
    void fire(int value) const {
        for (const auto& [id, slot] : slots) slot(value);
    }
};

coframe::task<> take_damage(engine_signal& hurt, int& hp) {
    coframe::event<int> hit;
    auto hits = hit.subscribe();
    const int id = hurt.connect([&](int damage) { hit.notify(damage); });
    const coframe::finally disconnect{[&] { hurt.disconnect(id); }};
    while (hp > 0) hp -= co_await hits;
}

coframe::task<> report_end(coframe::script_handle<> script, std::function<void(script_state)> tell) {
    tell(co_await script);
}

/// A profiler, which allocates as it likes.
std::string profile;

void begin_zone(std::string_view name, const char* /*file*/, int /*line*/) {
    (profile += name) += '(';
}

void end_zone() {
    profile += ')';
}

struct script_zones : coframe::observer {
    void on_enter(const coframe::script_info& script) override {
        coframe::outside_rewind([&] { begin_zone(script.name, script.file, script.line); });
    }
    void on_leave(const coframe::script_info&) override { coframe::outside_rewind(end_zone); }
};

struct game {
    script_zones zones;
    coframe::scheduler scripts;

    game() { scripts.observe(&zones); }
};

asio::awaitable<void> nap(std::chrono::seconds length) {
    asio::steady_timer timer{co_await asio::this_coro::executor, length};
    co_await timer.async_wait(asio::use_awaitable);
}

asio::awaitable<std::string> ask_server(bool is_up) {
    co_await nap(0s);
    if (!is_up) throw std::runtime_error("no answer");
    co_return "hello";
}

coframe::task<int> walk(std::future<int> search) {
    std::future<int> path = co_await when_ready(std::move(search));
    co_return path.get();
}

} // namespace

TEST_CASE("An Asio awaitable gives its result or its exception to the script") {
    asio::io_context io;
    coframe::scheduler scripts;
    const auto answered = scripts.spawn(from_asio(io, ask_server(true)));
    const auto refused = scripts.spawn(coframe::outcome_of(from_asio(io, ask_server(false))));
    const auto rested = scripts.spawn(from_asio(io, nap(0s)));
    std::thread{[&] { io.run(); }}.join();
    scripts.tick();

    REQUIRE((answered.result() && refused.result()));
    CHECK(*answered.result() == "hello");
    CHECK_THROWS_WITH(std::rethrow_exception(refused.result()->error), "no answer");
    CHECK(rested.state() == script_state::finished);
}

TEST_CASE("Cancelling the script cancels the Asio awaitable, whether that has begun, waits or is over") {
    asio::io_context io;
    coframe::scheduler scripts;
    const auto length = GENERATE(0s, 3600s);
    const bool has_begun = GENERATE(false, true);
    const auto script = scripts.spawn(from_asio(io, nap(length)));
    if (has_begun) length == 0s ? io.run() : io.poll();
    script.cancel();

    io.restart();
    io.poll();
    CHECK(io.stopped()); // it has no work left
}

TEST_CASE("A future gives its result to the script, and does not hold up a cancel") {
    std::promise<void> go;
    const auto search = [begun = go.get_future().share()] {
        begun.wait();
        return 7;
    };
    coframe::scheduler scripts;
    const auto kept = scripts.spawn(walk(std::async(std::launch::async, search)));
    const auto dropped = scripts.spawn(walk(std::async(std::launch::async, search)));
    scripts.tick();
    dropped.cancel(); // this would never return if it waited for the search
    CHECK_FALSE(kept.done());

    go.set_value();
    for (; !kept.done(); std::this_thread::sleep_for(1ms)) scripts.tick();
    CHECK(*kept.result() == 7);
}

TEST_CASE("An engine's signal reaches the script until that ends or is cancelled") {
    engine_signal hurt;
    int hp = 10;
    coframe::scheduler scripts;
    const auto script = scripts.spawn(take_damage(hurt, hp));
    hurt.fire(3);
    hurt.fire(4);
    scripts.tick();
    CHECK(hp == 3);
    CHECK(hurt.slots.size() == 1);

    GENERATE(false, true) ? script.cancel() : hurt.fire(3);
    scripts.tick();
    CHECK(hurt.slots.empty());
}

TEST_CASE("The engine is told once how each script has ended") {
    std::vector<script_state> told;
    coframe::scheduler scripts;
    coframe::scope level = scripts.make_scope();
    std::optional<coframe::event<>> door{std::in_place};
    for (const coframe::script_handle<>& script :
         {level.spawn(0s), level.spawn(coframe::frames(1)), level.spawn(*door), level.spawn(1h)})
        scripts.spawn(report_end(script, [&](script_state how) { told.push_back(how); }));
    scripts.tick();
    door.reset();
    scripts.tick();
    level.cancel();
    scripts.tick();
    CHECK(told == std::vector{script_state::finished, script_state::finished, script_state::abandoned,
                              script_state::cancelled});
}

TEST_CASE("A profiler's zones nest, and those of a world are not rewound with it") {
    const auto begin = [](game& g) {
        const auto victim = g.scripts.spawn("victim", coframe::never);
        const auto cancels = [&g, victim] {
            if (g.scripts.frame() == 1) victim.cancel();
            return false;
        };
        g.scripts.spawn("canceller", coframe::until(cancels));
    };
    const auto tick = [](game& g) { g.scripts.tick(); };
    const std::string opening = "victim()canceller()";
    const std::string first_tick = "canceller(victim())";
    profile = std::string{};

    SECTION("outside a world") {
        game plain;
        begin(plain);
        tick(plain);
        CHECK(profile == opening + first_tick);
    }
    SECTION("inside one") {
        coframe::rewindable<game> world;
        coframe::rewind_point start;
        world.with(begin);
        world.save(start);
        world.with(tick);
        world.restore(start);
        world.with(tick);
        CHECK(profile == opening + first_tick + first_tick);
    }
}
