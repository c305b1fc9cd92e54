// The model's programs inside a rewindable world, with saves, wrong futures and restores.

#include "../audit.hpp"
#include "../dice.hpp"
#include "../generator.hpp"

#include "support/catch.hpp"

#include <coframe/rewind.hpp>

#include <rapidcheck.h>

#include <array>
#include <optional>
#include <stdexcept>

namespace property {
namespace {

bool uses_a_completion(const node& step) {
    return step.what == op::completion || step.what == op::complete || step.what == op::renew_completion ||
           step.what == op::drop_setter;
}

/// A world allows neither fibers nor completions.
void make_rewindable(std::vector<node>& nodes) {
    std::erase_if(nodes, uses_a_completion);
    for (node& each : nodes) {
        if (each.what == op::fiber) each.what = op::call;
        make_rewindable(each.children);
    }
}

/// Plays a program to its end by a roundabout way.
class traveller {
public:
    traveller(const program& code, std::uint64_t seed, coframe::rewind_options room)
        : code_(code), dice_(seed),
          world_(room, stage::options{.lane = !dice_.one_in(4), .completions = false}) {}

    std::string faults_against(const trace& expected) {
        const bool uses_history = dice_.one_in(3);
        const std::size_t odds = 1 + code_.steps.size() / detours;
        std::size_t detours_left = detours;
        while (now_.step <= code_.steps.size()) {
            const bool takes_detour = detours_left > 0 && dice_.one_in(odds);
            if (takes_detour || dice_.one_in(odds)) uses_history ? record() : save();
            if (takes_detour) {
                --detours_left;
                play_a_wrong_future();
                if (!world_.get().complaints.empty())
                    return "in a wrong future: " + world_.get().complaints[0];
                arrive(uses_history ? go_back() : restore());
            }
            play(now_.step++);
        }
        return audit(world_.get(), expected);
    }

    static inline std::size_t restores = 0;

private:
    static constexpr std::size_t detours = 4;

    /// What the test itself has to put back.
    struct moment {
        std::size_t step = 0;
        int tokens = 0;
    };

    struct saved {
        coframe::rewind_point point;
        moment when;
    };

    [[nodiscard]] moment now() const { return {now_.step, stage::token::alive}; }

    /// The step after the last destroys the scheduler.
    void play(std::size_t step) {
        world_.with([&](stage::world& inside) {
            step < code_.steps.size() ? inside.host(code_.steps[step]) : inside.finish();
        });
    }

    /// Steps of the same program out of their order, ticks, and now and then the end of the scheduler.
    void play_a_wrong_future() {
        for (std::size_t left = 1 + dice_.below(3); left > 0; --left) {
            if (code_.steps.size() > 1) play(dice_.below(code_.steps.size() - 1)); // the last may be long
            if (dice_.one_in(2)) world_.with([](stage::world& inside) { inside.host({op::tick}); });
        }
        if (dice_.one_in(4)) play(code_.steps.size());
    }

    void save() {
        newest_ = dice_.below(points_.size());
        std::optional<saved>& slot = points_.at(newest_);
        if (!slot) slot = saved{};
        world_.save(slot->point);
        slot->when = now();
    }

    /// Goes to any point, which may be later than the one before.
    moment restore() {
        const std::optional<saved>& any = points_.at(dice_.below(points_.size()));
        const saved& chosen = any && dice_.one_in(2) ? *any : *points_.at(newest_);
        world_.restore(chosen.point);
        return chosen.when;
    }

    void record() {
        history_.record();
        records_.push_back(now());
    }

    moment go_back() {
        const std::size_t distance = dice_.one_in(2) ? dice_.below(history_.size()) : 0;
        history_.go_back(distance);
        records_.resize(records_.size() - distance);
        return records_.back();
    }

    void arrive(moment when) {
        ++restores;
        now_ = when;
        stage::token::alive = when.tokens;
        world_.with([](const stage::world& inside) { inside.validate(); });
        if (!coframe::detail::is_sound(world_)) throw std::logic_error{"the world's allocator is not sound"};
    }

    const program& code_;
    dice dice_;
    coframe::rewindable<stage::world> world_;
    std::array<std::optional<saved>, 3> points_;
    std::size_t newest_ = 0;
    coframe::rewind_history history_{world_, 3};
    std::vector<moment> records_;
    moment now_;
};

bool has_a_crowd(const std::vector<node>& nodes) {
    return std::any_of(nodes.begin(), nodes.end(),
                       [](const node& each) { return each.what == op::crowd || has_a_crowd(each.children); });
}

/// Under AddressSanitizer, making a large world costs more than running a small program. A crowd may leave
/// little trace, and each wrong future may start it again.
coframe::rewind_options room_for(const program& code, const trace& expected) {
    return {.capacity = (std::size_t{has_a_crowd(code.steps) ? 8U : 1U} << 20) + expected.size() * 1024};
}

trace plain_trace(const program& code) {
    stage::world plain{{.completions = false}};
    plain.play(code);
    return std::move(plain.seen);
}

} // namespace

TEST_CASE("any program gives the trace of a plain run, however it is saved and restored", "[rewinding]") {
    std::size_t runs = 0;
    CHECK(rc::check([&] {
        program code = *programs();
        const std::uint64_t seed =
            *rc::gen::noShrink(rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()));
        make_rewindable(code.steps);
        code = well_formed(std::move(code));
        const trace expected = plain_trace(code);
        std::string faults = traveller{code, seed, room_for(code, expected)}.faults_against(expected);
        faults += audit_tokens();
        ++runs;
        if (!faults.empty()) RC_FAIL(faults + "which was run as\n" + rc::toString(code));
    }));
    CHECK(traveller::restores > runs);
}

} // namespace property
