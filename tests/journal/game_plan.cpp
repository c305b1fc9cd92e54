#include "game_plan.hpp"

#include <array>
#include <random>
#include <string_view>
#include <utility>

namespace whole_games {
namespace {

constexpr auto op_names = std::to_array<std::string_view>({
    // clang-format off
    "effect", "notify", "toggle", "send", "wake", "go", "spawn", "cancel", "set_paused", "set_speed", "skip",
    "close", "failure", "wait", "tween", "animate", "other_tween", "listen", "hear_horn", "take_loot", "until",
    "receive", "next_frame", "opened", "queue", "changed", "ended", "patched", "restartable", "doomed",
    "bare_branches", "clock", "sequence", "choice", "all", "race", "alongside", "timeout", "while_true",
    "skippable", "attempt", "outcome", "inner", "elsewhere", "own_scope", "pause", "scale", "acquire", "block",
    "guard", "subscribe", "child", "fiber", "repeat", "endless", "machine", "states", "credit", "laps",
    "checkpoint", "slip", "nothing",
    // clang-format on
});
static_assert(op_names.size() == static_cast<std::size_t>(op::nothing) + 1);

class planner {
public:
    planner(std::uint32_t seed, const plan_options& options)
        : random_(seed), options_(options), plain_in_four_(std::array{2U, 4U, 2U, 0U, 3U}[seed % 5]) {}

    /// The script of one journal, which has one loop with a checkpoint at most.
    node whole(int depth) {
        const bool was_in_lap = std::exchange(is_in_lap_, false);
        node made = below(2) == 0 ? group(op::sequence, depth) : around_a_loop(depth);
        is_in_lap_ = was_in_lap;
        return made;
    }

private:
    unsigned below(std::size_t limit) { return static_cast<unsigned>(random_() % limit); }

    node make(op what) {
        const bool is_plain = below(4) < plain_in_four_;
        return {what, below(2) == 0 ? "a" : "b", is_plain, ++made_, below(100'000), {}};
    }

    node group(op what, int depth) {
        node made = make(what);
        for (unsigned part = 0, count = 2 + below(2); part < count; ++part)
            made.parts.push_back(any(depth - 1));
        return made;
    }

    node around_a_loop(int depth) {
        constexpr std::array shapes{op::sequence, op::sequence, op::all, op::race, op::alongside};
        node outer = group(shapes[below(shapes.size())], depth - 1);
        is_in_lap_ = true;
        node loop = make(op::laps);
        for (int part = 0; part < 3; ++part)
            loop.parts.push_back(any(depth - 1 - static_cast<int>(below(2))));
        is_in_lap_ = false;
        outer.parts[below(outer.parts.size())] = std::move(loop);
        node both = make(op::sequence);
        both.parts.push_back(std::move(outer));
        both.parts.push_back(any(1));
        return both;
    }

    node any(int depth) {
        constexpr auto first_group = static_cast<unsigned>(op::sequence);
        constexpr auto group_count = static_cast<unsigned>(op::laps) - first_group;
        if (options_.broken != slip::none && below(25) == 0) return make(op::slip);
        if (is_in_lap_ && below(6) == 0) return make(op::checkpoint);
        if (depth <= 0 || below(4) == 0)
            return make(below(4) == 0 ? op::wait : static_cast<op>(below(first_group)));
        op what = below(6) == 0 ? op::race : static_cast<op>(first_group + below(group_count));
        if (what == op::fiber && !options_.has_fibers) what = op::sequence;
        if (what != op::inner && what != op::elsewhere) return group(what, depth);
        node made = make(what);
        made.parts.push_back(whole(depth - 1));
        return made;
    }

    std::mt19937 random_;
    plan_options options_;
    unsigned plain_in_four_;
    int made_ = 0;
    bool is_in_lap_ = false;
};

void drop_names(node& n) {
    // A step around a loop stays, since the loop needs a journal of its own.
    if (n.what != op::elsewhere) n.is_plain = true;
    for (node& part : n.parts) drop_names(part);
}

class shrinker {
public:
    shrinker(game_plan& plan, const std::function<bool(const game_plan&)>& is_faulty)
        : plan_(plan), is_faulty_(is_faulty) {}

    /// Gives whether the plan has become smaller.
    bool run() {
        has_shrunk_ = false;
        for (unsigned bit = 0; bit < 4; ++bit)
            if ((plan_.first_scripts >> bit & 1U) != 0)
                try_as(plan_.first_scripts, plan_.first_scripts & ~(1U << bit));
        if (plan_.muted_inputs != ~0U) try_as(plan_.muted_inputs, ~0U);
        for (unsigned bit = 0; bit < 32; ++bit)
            if ((plan_.muted_inputs >> bit & 1U) == 0)
                try_as(plan_.muted_inputs, plan_.muted_inputs | 1U << bit);
        for (node& kind : plan_.kinds) shrink(kind);
        return has_shrunk_;
    }

private:
    template <class T>
    bool try_as(T& place, T smaller) {
        std::swap(place, smaller);
        if (is_faulty_(plan_)) return has_shrunk_ = true;
        std::swap(place, smaller);
        return false;
    }

    void shrink(node& n) {
        if (n.what == op::nothing || try_as(n, {op::nothing, {}, true, n.id, 0, {}})) return;
        if (n.what != op::wait && try_as(n, {op::wait, n.name, n.is_plain, n.id, 24, {}})) return;
        for (std::size_t index = 0; index < n.parts.size(); ++index)
            if (try_as(n, n.parts[index])) return shrink(n);
        for (node& part : n.parts) shrink(part);
    }

    game_plan& plan_;
    const std::function<bool(const game_plan&)>& is_faulty_;
    bool has_shrunk_ = false;
};

std::string to_string(const node& n) {
    if (n.what == op::nothing) return "-";
    std::string text{op_names[static_cast<std::size_t>(n.what)]};
    text += (n.is_plain ? ":" : '"' + n.name + '"') + std::to_string(n.number);
    for (const node& part : n.parts) text += (&part == n.parts.data() ? "(" : ", ") + to_string(part);
    return n.parts.empty() ? text : text + ')';
}

} // namespace

game_plan::game_plan(std::uint32_t from_seed, plan_options how) : seed(from_seed), options(how) {
    planner plans{seed, options};
    for (int kind = 0; kind < 6; ++kind) kinds.push_back(plans.whole(kind < 3 ? 3 : 2));
}

game_plan without_names(game_plan plan) {
    for (node& kind : plan.kinds) drop_names(kind);
    return plan;
}

game_plan shrunk(game_plan plan, const std::function<bool(const game_plan&)>& is_faulty) {
    for (shrinker smaller{plan, is_faulty}; smaller.run();) {
    }
    return plan;
}

std::string to_string(const game_plan& plan) {
    std::string text = "inputs";
    for (unsigned bit = 0; bit < 32; ++bit)
        if ((plan.muted_inputs >> bit & 1U) == 0) text += ' ' + std::to_string(bit);
    for (std::size_t kind = 0; kind < plan.kinds.size(); ++kind)
        if (plan.kinds[kind].what != op::nothing)
            text += "\nkind " + std::to_string(kind) +
                    ((plan.first_scripts >> kind & 1U) != 0 ? ", from the start: " : ": ") +
                    to_string(plan.kinds[kind]);
    return text;
}

} // namespace whole_games
