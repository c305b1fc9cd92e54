#include "allocations/counters.hpp"
#include "support/stage.hpp"

#include <coframe/detail/scheduler/validate.hpp>

#include <array>
#include <random>

namespace {

/// Entities that live, fight, stall and die at random, among a few scripts that never end.
class town {
public:
    town() {
        s_.on_error([this](const script_failure&) { ++failures; });
        for (entity& one : entities_) one.life = s_.make_scope();
        s_.spawn(strike_each_hour());
        s_.spawn(run_states(guard()));
        s_.spawn(listen());
    }

    void run_for(std::chrono::minutes time) {
        for (auto left = time.count() * 60 * 60; left > 0; --left) {
            interfere(entities_[roll(entities_.size())]);
            s_.tick();
            if (left % 60 == 0) detail::validate(s_);
        }
    }

    std::vector<std::uint64_t> hours_struck = std::vector<std::uint64_t>(24);
    std::uint64_t errands_done = 0;
    std::uint64_t failures = 0;

private:
    struct entity {
        scope life;
        hold stunned;
        float x = 0;
    };

    unsigned roll(std::size_t sides) { return static_cast<unsigned>(dice_() % sides); }
    frames a_while() { return frames(1 + roll(90)); }

    void interfere(entity& one) {
        one.stunned.release();
        switch (roll(8)) {
        case 0: one.life = s_.make_scope("an entity whose name is too long to be kept in place"); break;
        case 1: one.stunned = one.life.pause(); break;
        case 2: one.life.set_speed(0.25 * (1 + roll(8))); break;
        case 3: one.life.skip(frames(5)); break;
        case 4: hit_.notify(1); break;
        default: one.life.restart("errand", errand(one));
        }
    }

    task<> errand(entity& one) {
        const subscription<int> hits = hit_.subscribe();
        one.life.spawn(1h); // it is cancelled long before
        co_await race(hits, with_timeout(tween(one.x, 1.0F, a_while()), 700ms));
        completion<int> loaded;
        loaded.setter().set(1);
        co_await all(loaded, one.life.run(a_while()));
        const hold turn = co_await input_.acquire("errand");
        talk_.send(1);
        if (roll(50) == 0) throw std::runtime_error("an errand went wrong");
    }

    task<next_state> rest() { co_return guard(); }

    task<next_state> guard() {
        co_await race(hit_, a_while());
        co_return rest();
    }

    task<> listen() {
        for (;;) {
            co_await talk_.receive();
            ++errands_done;
        }
    }

    task<> strike_each_hour() {
        for (std::uint64_t& frame : hours_struck) {
            for (int i = 0; i < 144'000; ++i) co_await 25ms;
            frame = s_.frame();
        }
    }

    std::mt19937 dice_{7}; // NOLINT(cert-msc51-cpp, cert-msc32-c): a test must repeat
    event<int> hit_;
    channel<int> talk_;
    gate input_;
    scheduler s_;
    std::array<entity, 64> entities_;
};

void soak(std::chrono::hours time) {
    town game;
    game.run_for(10min);
    const std::size_t bytes_when_warm = host_memory.bytes_out;
    const std::size_t blocks_when_warm = global_blocks_out();
    game.run_for(time - 10min);
    const std::size_t blocks = global_blocks_out();

    CHECK(blocks == blocks_when_warm);
    CHECK(host_memory.bytes_out <= bytes_when_warm + 65'536); // a record crowd may need another slab
    CHECK(game.errands_done > 40'000);
    CHECK(game.failures > 0);
    for (std::size_t hour = 1; std::cmp_less_equal(hour, time.count()); ++hour)
        CHECK(game.hours_struck[hour - 1] == hour * 216'000);
}

} // namespace

TEST_CASE("Memory stays flat and time exact through an hour of constant churn") {
    soak(1h);
}

TEST_CASE("Memory stays flat and time exact through 24 hours of constant churn", "[.day]") {
    soak(24h);
}
