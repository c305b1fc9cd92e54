#include "program.hpp"

#include <chrono>
#include <random>
#include <stdexcept>
#include <utility>

namespace playing {
namespace {

using memory = std::uint64_t; // a script's local state, which only a right replay rebuilds

enum class op : std::uint8_t {
    // clang-format off
    wait, tween, animate, effect, listen, change_speed, failure,
    sequence, repeat, choice, all, race, alongside, attempt, inner, elsewhere, laps,
    // clang-format on
};

struct node {
    op what;
    std::string name;
    int id;
    unsigned number;
    std::vector<node> parts;
};

class generator {
public:
    explicit generator(std::uint32_t seed) : random_(seed) {}

    /// A script for a journal of its own, with at most one loop that has a checkpoint.
    node whole(int depth) {
        if (below(3) == 0) return group(op::sequence, "", depth, false);
        constexpr std::array shapes{op::sequence, op::all, op::race, op::alongside};
        node outer = make(shapes[below(shapes.size())], "");
        const unsigned loop_at = below(3);
        for (unsigned part = 0; part < 3; ++part) {
            const std::string lane = outer.what == op::sequence ? "" : std::to_string(part);
            outer.parts.push_back(part == loop_at ? laps(lane, depth, outer.what) : any(lane, depth - 1));
        }
        // The same names come up again afterwards, where a record that was left over would be taken.
        node both = make(op::sequence, "");
        both.parts.push_back(std::move(outer));
        both.parts.push_back(group(op::all, "", 1, true));
        return both;
    }

private:
    unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }

    node make(op what, const std::string& lane) {
        const char letter = below(2) == 0 ? 'a' : 'b';
        return {what, lane + letter, ++made_, below(1000), {}};
    }

    /// Branches that run side by side get lanes of their own, which are the start of their names.
    node group(op what, const std::string& lane, int depth, bool side_by_side) {
        node made = make(what, lane);
        for (unsigned part = 0, count = 2 + below(2); part < count; ++part)
            made.parts.push_back(any(side_by_side ? lane + std::to_string(part) : lane, depth - 1));
        return made;
    }

    /// An arm that can decide its combinator needs a step after its last checkpoint.
    node laps(const std::string& lane, int depth, op around) {
        node made = make(op::sequence, lane);
        made.parts.push_back(group(op::laps, lane, depth - static_cast<int>(below(3)), false));
        if (around == op::race || around == op::alongside) made.parts.push_back(make(op::effect, lane));
        return made;
    }

    /// A step that may throw: alone, beside another branch, or out of an inner journal.
    node failing(const std::string& lane, int depth) {
        const unsigned shape = below(3);
        if (shape == 0) return make(op::failure, lane);
        node late = group(op::sequence, lane + '!', depth - 1, false);
        late.parts.push_back(make(op::failure, lane + '!'));
        node made = shape == 1 ? group(op::all, lane, depth - 1, true) : make(op::inner, lane);
        made.parts.push_back(std::move(late));
        return made;
    }

    node any(const std::string& lane, int depth) {
        constexpr std::array leaves{op::wait,   op::wait,   op::wait,   op::tween,       op::animate,
                                    op::effect, op::effect, op::listen, op::change_speed};
        if (depth <= 0 || below(4) == 0) return make(leaves[below(leaves.size())], lane);
        const auto what = static_cast<op>(static_cast<unsigned>(op::sequence) + below(9));
        if (what == op::inner || what == op::elsewhere) {
            node made = make(what, lane);
            // A script that is loaded into a pause cannot start its callee, so none calls out of `dozing`.
            const bool was_dozing = dozing_;
            if (dozing_) made.number |= 3U;
            dozing_ = dozing_ || (what == op::elsewhere && made.number % 4 == 3);
            made.parts.push_back(whole(depth - 1));
            dozing_ = was_dozing;
            return made;
        }
        node made = group(what, lane, depth, what == op::all || what == op::race || what == op::alongside);
        if (what == op::attempt) made.parts.insert(made.parts.begin() + 1, failing(lane, depth));
        return made;
    }

    std::mt19937 random_;
    int made_ = 0;
    bool dozing_ = false;
};

memory mix(memory a, memory b) {
    return (a ^ b) * 0x100000001b3U + 1;
}

coframe::length length_of(const node& n) {
    if (n.number % 3 == 0) return frames(n.number % 5);
    return std::chrono::milliseconds(n.number % 90);
}

task<memory> run(const node& n, journal& j, game& g, memory m);

task<memory> run_parts(const node& n, journal& j, game& g, memory m) {
    for (const node& part : n.parts) m = co_await run(part, j, g, m);
    co_return m;
}

task<memory> run_side_by_side(const node& n, journal& j, game& g, memory m) {
    std::vector<task<memory>> arms;
    for (const node& part : n.parts) arms.push_back(run(part, j, g, m));
    if (n.what == op::alongside)
        co_return co_await coframe::alongside(std::move(arms[0]), std::move(arms[1]));
    if (n.what == op::race) {
        const auto won = co_await coframe::race(std::move(arms));
        co_return mix(won.index, won.value);
    }
    const std::vector<memory> results = co_await coframe::all(std::move(arms));
    for (const memory result : results) m = mix(m, result);
    co_return m;
}

task<memory> run_laps(const node& n, journal& j, game& g, memory m) {
    auto state = j.restore(std::pair{0U, m});
    for (; state.first < 2 + n.number % 4; j.checkpoint(state)) {
        state.second = co_await run_parts(n, j, g, state.second);
        ++state.first;
    }
    co_return state.second;
}

task<memory> run_attempt(const node& n, journal& j, game& g, memory m) {
    try {
        co_return co_await run_parts(n, j, g, m);
    } catch (const std::runtime_error& error) {
        co_return mix(m, std::string{error.what()}.size());
    }
}

task<> run_timed(const node& n, journal& j, world& w) {
    float& moved = n.number % 2 == 0 ? w.x : w.y;
    if (n.what == op::wait) return j.wait(n.name, length_of(n));
    if (n.what == op::tween)
        return j.tween(n.name, moved, moved + 3, length_of(n), coframe::ease::in_out_quad);
    return j.animate(n.name, length_of(n), [&](float t) { w.shown[n.id] = t; }, coframe::ease::out_cubic);
}

task<memory> run(const node& n, journal& j, game& g, memory m) {
    world& w = g.w;
    const auto mark = [&] {
        return w.hash = mix(mix(w.hash, m), static_cast<memory>(w.frame) * 1000 + static_cast<memory>(n.id));
    };
    const auto change_speed = [&] { g.slow.set_speed(w.slow_speed = 0.3 + n.number % 7 * 0.17); };
    const auto nest = [&](journal& inner) {
        const std::array scopes{&g.slow, &g.slow, &g.fast, &g.dozing};
        task<memory> body = run(n.parts[0], n.number % 5 == 0 ? j : inner, g, m);
        return n.what == op::inner ? std::move(body) : scopes[n.number % 4]->run(std::move(body));
    };
    const auto fail = [&] {
        if (mark() % 3 != 0) throw std::runtime_error(std::string(n.number % 9, '!'));
    };

    switch (n.what) {
    case op::wait:
    case op::tween:
    case op::animate: co_await run_timed(n, j, w); break;
    case op::effect: co_return co_await j.step(n.name, mark);
    case op::listen: m += static_cast<memory>(co_await j.step(n.name, g.bell)); break;
    case op::change_speed: co_await j.step(n.name, change_speed); break;
    case op::failure: co_await j.step(n.name, fail); break;
    case op::repeat: m = co_await run_parts(n, j, g, m); [[fallthrough]];
    case op::sequence: co_return co_await run_parts(n, j, g, m);
    case op::choice:
        m = co_await j.step(n.name, mark);
        co_return co_await run(n.parts[m % n.parts.size()], j, g, m);
    case op::all:
    case op::race:
    case op::alongside: co_return co_await run_side_by_side(n, j, g, m);
    case op::attempt: co_return co_await run_attempt(n, j, g, m);
    case op::inner:
        if (n.number % 3 == 0) co_return co_await j.step(n.name, run(n.parts[0], j, g, m));
        [[fallthrough]];
    case op::elsewhere: co_return co_await j.step(n.name, nest);
    case op::laps: co_return co_await run_laps(n, j, g, m);
    }
    if (n.number % 4 != 0) co_await j.step(n.name, mark);
    co_return m;
}

task<> run_program(const node& program, journal& j, game& g) {
    const memory last = co_await run(program, j, g, 0);
    co_await j.step("end", [&] { g.w.hash = mix(g.w.hash, last); });
}

} // namespace

script generated_script(std::uint32_t seed) {
    const auto program = std::make_shared<const node>(generator{seed}.whole(4));
    return [program](journal& j, game& g) { return run_program(*program, j, g); };
}

} // namespace playing
