#include "scene.hpp"

#include <coframe/coframe.hpp>
#include <coframe/detail/scheduler/validate.hpp>

#include <functional>
#include <list>
#include <new>
#include <utility>
#include <vector>

using namespace coframe;
using namespace std::chrono_literals;

namespace {

int values_alive = 0;

void pass(place where) {
    if (!user_code.blows()) return;
    last_thrown_from = where;
    throw injected{};
}

/// A value that is counted, and whose every operation may throw.
struct value {
    explicit value(float start = 0) noexcept : amount(start) { ++values_alive; }
    value(const value& other) : amount(other.amount) { pass(place::copy), ++values_alive; }
    // NOLINTNEXTLINE(performance-noexcept-move-constructor, bugprone-exception-escape): that is the test
    value(value&& other) : amount(other.amount) { pass(place::move), ++values_alive; }
    value& operator=(const value& other) {
        pass(place::copy);
        if (this != &other) amount = other.amount;
        return *this;
    }
    ~value() { --values_alive; }

    float amount;
};

} // namespace

template <>
struct coframe::interpolate<value> {
    value operator()(const value& a, const value& b, float t) const {
        pass(place::blend);
        return value{a.amount + (b.amount - a.amount) * t};
    }
};

namespace {

struct on_purpose : std::exception {};

struct watcher final : observer {
    void on_tick_begin(std::uint64_t) override { pass(place::observer); }
    void on_tick_end(std::uint64_t) override { pass(place::observer); }
    void on_start(const script_info&) override { pass(place::observer); }
    void on_resume(const script_info&) override { pass(place::observer); }
    void on_suspend(const script_info&) override { pass(place::observer); }
    void on_end(const script_info&, script_state) override { pass(place::observer); }
};

task<value> fetch(int frames_away) {
    const value local{1};
    co_await frames(frames_away);
    co_return local;
}

task<next_state> count_down(int left) {
    co_await next_frame;
    if (left == 0) co_return {};
    co_return count_down(left - 1);
}

task<> keep_time(std::uint64_t& last_frame, bool& never_missed) {
    for (;;) {
        const tick_info tick = co_await next_frame;
        never_missed = never_missed && tick.frame == ++last_frame;
    }
}

class scene {
public:
    explicit scene(outcome& seen) : seen_(seen) {}

    void play(fuse& fault) {
        std::uint64_t last_frame = 0;
        seen_.bystander_kept_time = true;
        const script_handle<> bystander = s_.spawn(keep_time(last_frame, seen_.bystander_kept_time));

        fault.armed = true;
        begin();
        for (int step = 1; step <= 16; ++step) {
            attempt([&] { interfere(step); });
            if (step == 5) attempt([&] { handle_errors(); });
            now_ += 20ms;
            attempt([&] { s_.update(); });
        }
        fault.armed = false;

        handle_errors();
        const script_handle<> later = s_.spawn(all(frames(2), 30ms));
        s_.tick();
        seen_.went_on = !later.done();
        s_.tick();
        seen_.went_on = seen_.went_on && later.state() == script_state::finished;
        seen_.bystander_kept_time = seen_.bystander_kept_time && last_frame == s_.frame();
        bystander.cancel();
    }

private:
    void see(const std::exception_ptr& error) {
        try {
            std::rethrow_exception(error);
        } catch (const script_error& many) {
            for (const script_failure& failure : many.failures()) see(failure.error);
        } catch (const injected&) {
            ++seen_.injected_seen;
        } catch (const std::bad_alloc&) {
            ++seen_.bad_allocs_seen;
        } catch (const on_purpose&) {
            return;
        } catch (...) {
            ++seen_.other_errors;
        }
    }

    template <class Call>
    void attempt(Call call) {
        try {
            call();
        } catch (...) {
            see(std::current_exception());
        }
        detail::validate(s_);
    }

    void start(task<> (scene::*errand)()) {
        attempt([&] {
            world_.spawn(
                "an errand whose name is too long to be kept in place",
                [this, errand](value) -> task<> {
                    co_await (this->*errand)();
                    ++seen_.errands_done;
                },
                value{});
        });
    }

    void begin() {
        attempt([&] { s_.observe(&watcher_); });
        attempt([&] { world_ = s_.make_scope("a world whose name is too long to be kept in place"); });
        attempt([&] { s_.spawn(fail_on(2)); });
        attempt([&] { s_.spawn(fail_on(9)); });
        for (const auto errand : {&scene::poll, &scene::move, &scene::listen, &scene::receive,
                                  &scene::take_turns, &scene::load, &scene::fork, &scene::fork_many,
                                  &scene::call, &scene::change_state, &scene::command, &scene::cut})
            start(errand);
    }

    void interfere(int step) {
        if (step == 2) paused_ = world_.pause();
        if (step == 3) paused_.release();
        if (step == 4) hit_.notify(value{2});
        if (step == 5) talk_.send(value{3});
        if (step == 6) talk_.close();
        if (step == 7) static_cast<void>(to_string(s_.snapshot()));
        if (step == 8) world_.set_speed(1.5);
    }

    void handle_errors() {
        s_.on_error([this](const script_failure& failure) {
            see(failure.error);
            pass(place::handler);
        });
    }

    static task<> fail_on(int frame) {
        co_await frames(frame);
        throw on_purpose{};
    }

    task<> poll() {
        co_await until([this] { return pass(place::condition), s_.frame() >= 4; });
    }

    task<> move() {
        const value target{9};
        co_await tween([this]() -> value& { return pass(place::accessor), position_; }, target, frames(3),
                       [](float t) { return pass(place::easing), t; });
        co_await animate(50ms, [](float) { pass(place::animation); });
    }

    task<> listen() {
        const subscription<value> hits = hit_.subscribe();
        co_await all(hit_, hits);
    }

    task<> receive() {
        for (bool open = true; open;) {
            const std::optional<value> line = co_await talk_.receive();
            open = line.has_value();
        }
    }

    task<> take_turn() {
        const hold turn = co_await input_.acquire("a reason that is too long to be kept in place");
        co_await frames(2);
    }

    task<> take_turns() { co_await all(take_turn(), take_turn(), input_.opened()); }

    task<> load() {
        completion<value> loaded;
        const completion_setter<value> done = loaded.setter();
        const auto worker = [&]() -> task<> {
            co_await frames(2);
            done.set(value{4});
        };
        co_await all(loaded, worker());
    }

    task<> fork() { co_await alongside(race(fetch(5), with_timeout(fetch(2), 1s)), take_turn(), never); }

    task<> fork_many() {
        std::vector<task<value>> together;
        std::vector<task<value>> rivals;
        for (int i = 3; i > 0; --i) together.push_back(fetch(i)), rivals.push_back(fetch(i));
        task<race_result<value>> first = race(std::move(rivals));
        task<std::vector<value>> every = all(std::move(together));
        co_await all(std::move(first), std::move(every));
    }

    task<> call() {
        const scope inner = world_.make_scope();
        co_await inner.run(fetch(2));
        inner.spawn(fetch(9));
        co_await inner.restart(fetch(1));
    }

    task<> change_state() { co_await run_states(count_down(3)); }

    task<> command() {
        std::list<std::function<bool()>> list;
        list.emplace_back([] { return pass(place::command), true; });
        list.emplace_back(as_command<bool>([] { return fetch(2); }));
        co_await run_commands(input_, list);
    }

    task<> cut() {
        const scope cutscene = world_.make_scope();
        const script_handle<> film = cutscene.spawn(all(fetch(50), 2s));
        co_await next_frame;
        cutscene.skip();
        co_await film;
    }

    outcome& seen_;
    std::chrono::nanoseconds now_{};
    value position_;
    event<value> hit_;
    channel<value> talk_;
    gate input_;
    hold paused_;
    watcher watcher_;
    scheduler s_{{.clock = [this] { return pass(place::clock), now_; }}};
    scope world_ = spawn_target{}.make_scope(); // it stays closed if there is no memory for the real one
};

} // namespace

outcome play_scene(fuse& fault) {
    outcome seen;
    scene{seen}.play(fault);
    seen.values_alive = values_alive;
    return seen;
}
