#include "generator.hpp"

#include "dice.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <utility>

namespace property {
namespace {

/// How often an operation is drawn.
constexpr std::size_t usual_weight(op what) {
    using enum op;
    switch (what) {
    case sleep: return 10;
    case next_frame:
    case local: return 8;
    case spawn: return 5;
    case call:
    case all:
    case race:
    case event:
    case bell:
    case ring:
    case receive:
    case acquire:
    case seat:
    case queue:
    case cancel:
    case release:
    case notify:
    case send:
    case go: return 4;
    case fiber:
    case timeout:
    case run:
    case skippable:
    case machine:
    case fail:
    case pause:
    case speed:
    case wake_one: return 3;
    case alongside:
    case until:
    case animate:
    case take:
    case opened:
    case completion:
    case emptied:
    case join:
    case restart:
    case cancel_scope:
    case renew_scope:
    case block:
    case scale:
    case try_seat:
    case skip:
    case toggle:
    case complete: return 2;
    case crowd: return 0;
    default: return is_host_only(what) ? 0 : 1;
    }
}

/// Operations that are of use only together. A program has all of a group, or else none.
const std::vector<std::vector<op>> groups{{op::skippable},
                                          {op::machine, op::changed, op::go, op::renew_machine},
                                          {op::seat, op::try_seat, op::renew_semaphore},
                                          {op::queue, op::wake_one, op::wake_all, op::renew_queue}};

/// Each program favours a few operations and lacks others. An even mix would seldom put three waiters on one
/// channel and then pause them.
class author : dice {
public:
    author(rc::Random random, int size) : dice(random.next()), budget_(8 + size) {
        for (std::size_t i = 0; i < op_count; ++i)
            weights_[i] = usual_weight(static_cast<op>(i)) * at(biases, below(biases.size()));
        for (const std::vector<op>& group : groups) {
            const std::size_t bias = one_in(3) ? 1 + below(2) : 0;
            for (const op each : group)
                weights_[static_cast<std::size_t>(each)] = usual_weight(each) * bias * (1 + below(3));
        }
        weights_[static_cast<std::size_t>(op::call)] += 1;
        weights_[static_cast<std::size_t>(op::local)] += 1;
        weights_[static_cast<std::size_t>(op::spawn)] += 1;
        spread_ = 1 + below(pair_count);
        has_idioms_ = one_in(2);
    }

    program write() {
        program made;
        std::vector<node>& steps = made.steps;
        if (one_in(2)) steps.push_back({op::observe});
        if (one_in(2)) steps.push_back({op::handler});
        bool wants_crowd = one_in(has_idioms_ ? 8 : 16);
        const std::size_t advances = one_in(2) ? 0 : 1 + below(4); // of four steps in time
        while (budget_ > 0) {
            const std::size_t roll = below(20);
            if (roll < (steps.size() < 5 ? 14U : 4U))
                steps.push_back(make(op::spawn, 0));
            else if (roll < 6 && std::exchange(wants_crowd, false))
                steps.push_back(has_idioms_ ? node{op::crowd, some_place(), 0, {idiom(deepest - 2)}}
                                            : make(op::crowd, deepest - 2));
            else if (roll < 8 && has_idioms_)
                steps.push_back(make(one_in(5) ? op::toggle : one_in(2) ? op::ring : op::notify, 0));
            else if (roll < 12)
                steps.push_back(make(draw(op::spawn, op::look), 0));
            else if (roll < 15 && has_idioms_ && one_in(2))
                ring_and_tick(steps);
            else if (roll < 19 && below(4) < advances)
                steps.push_back({op::advance, below(host_steps.size() - (one_in(4) ? 0 : 1))});
            else if (roll < 19)
                steps.push_back({op::tick, below(3)});
            else
                steps.push_back({one_in(4) ? op::handler : op::flush});
            while (steps.back().what == op::notify && one_in(2)) steps.push_back(steps.back());
        }
        steps.push_back({op::look});
        steps.push_back({op::tick, one_in(50) ? 310 : below(8)});
        return well_formed(std::move(made));
    }

private:
    static constexpr std::array<std::size_t, 6> biases{0, 0, 1, 1, 1, 6};
    static constexpr int deepest = 6;

    op draw(op first, op last) {
        std::size_t total = 0;
        const auto from = static_cast<std::size_t>(first);
        for (std::size_t i = from; i <= static_cast<std::size_t>(last); ++i) total += weights_[i];
        std::size_t chosen = from;
        for (std::size_t roll = below(total); roll >= weights_[chosen]; ++chosen) roll -= weights_[chosen];
        return static_cast<op>(chosen);
    }

    void ring_and_tick(std::vector<node>& steps) {
        for (std::size_t i = 0; i < bell_count; ++i)
            if (!one_in(i < spread_ ? 8 : 2)) steps.push_back({op::ring, i});
        steps.push_back({one_in(6) ? op::flush : op::tick});
    }

    std::size_t some_scope() { return below(spread_ == 1 ? 2 : scope_count); }
    std::size_t some_place() { return one_in(3) ? own_scope + below(2) : some_scope(); }

    void add(node& parent, std::size_t count, op first, op last, int depth) {
        for (; count > 0 && depth < deepest && budget_ > -8; --count)
            parent.children.push_back(make(draw(first, last), depth + 1));
    }

    node make(op what, int depth) {
        --budget_;
        node made{what, below(spread_), below(2)};
        if (is_task(what)) {
            made.a = one_in(3) ? below(5) : 0;
            add(made, 1 + below(5), op::call, op::look, depth);
            if (one_in(4)) made.children.push_back({op::next_frame});
            return made;
        }
        switch (what) {
        case op::all:
        case op::race:
        case op::alongside:
            for (std::size_t i = 1 + below(3) + below(2); i > 0; --i) add_work(made, depth);
            break;
        case op::skippable:
            add_work(made, depth);
            add(made, 1, one_in(4) ? op::call : op::until, op::join, depth);
            break;
        case op::machine:
            made.b = one_in(4) ? 1 : 0;
            for (std::size_t i = 1 + below(state_count); i > 0; --i) add_work(made, depth);
            break;
        case op::bell:
        case op::ring:
        case op::renew_bell:
            if (one_in(2)) made.a = below(bell_count);
            break;
        case op::go: made.b = below(state_count); break;
        case op::emptied: made.a = some_place(); break;
        case op::scale: made = {what, some_place(), below((hold_count + 1) * half_scales.size())}; break;
        case op::timeout:
            made.a = below(lengths.size());
            add_work(made, depth);
            break;
        case op::run:
        case op::spawn:
        case op::crowd:
        case op::restart:
            made.a = some_place();
            add_work(made, depth);
            break;
        case op::animate:
        case op::tween:
        case op::sleep: made.a = below(lengths.size()); [[fallthrough]];
        case op::until:
            if (what != op::sleep && one_in(3)) add(made, 1, op::fail, op::look, depth);
            break;
        case op::local: add(made, below(3), op::spawn, op::look, depth); break;
        case op::join:
        case op::cancel: made.a = below(5); break;
        case op::cancel_scope:
        case op::renew_scope: made = {what, some_place(), what == op::renew_scope ? some_place() : 0}; break;
        case op::pause: made = {what, some_place(), below(hold_count + 1)}; break;
        case op::try_seat:
        case op::block: made.b = below(hold_count + 1); break;
        case op::release: made.a = below(hold_count); break;
        case op::speed: made = {what, some_place(), below(half_speeds.size())}; break;
        case op::skip: made = {what, some_place(), below(12)}; break;
        default: break;
        }
        return made;
    }

    /// An arm or a script: mostly a task, and otherwise anything that can be awaited.
    void add_work(node& parent, int depth) {
        if (has_idioms_ && depth < deepest - 2 && budget_ > 0 && one_in(2))
            parent.children.push_back(idiom(depth + 1));
        else
            add(parent, 1, op::call, one_in(3) ? op::join : op::fiber, depth);
    }

    /// A task that awaits `wait` several times, and now and then does something after it.
    node loop_on(node wait, int depth) {
        node made{op::call, 1 + below(6), below(2), {std::move(wait)}};
        if (one_in(2)) add(made, 1, one_in(4) ? op::call : op::local, op::look, depth);
        return made;
    }

    /// What games write most, and the scheduler has its shortest paths for. Chance alone seldom builds these.
    node idiom(int depth) {
        const auto leaf = [&](op what) { return make(what, depth + 1); };
        const auto timed = [&] { return leaf(one_in(2) ? op::sleep : one_in(2) ? op::tween : op::animate); };
        const auto ticking = [&] { return one_in(2) ? loop_on({op::next_frame}, depth) : leaf(op::tween); };
        const auto combine = [&](op what, node left, node right) {
            if (one_in(4)) std::swap(left, right);
            return loop_on({what, 0, below(2), {std::move(left), std::move(right)}}, depth);
        };
        const auto within_time = [&](node work) {
            return loop_on({op::timeout, below(lengths.size()), 0, {std::move(work)}}, depth);
        };
        // No call has two arguments that roll the dice, so that a seed means the same to every compiler.
        const node event = leaf(op::event);
        const node first = ticking();
        const node chain = loop_on(timed(), depth);
        switch (below(16)) {
        case 0: return combine(op::all, {op::tween, event.b + 1, 1}, leaf(op::tween));
        case 1: return combine(op::race, first, leaf(op::until));
        case 2: return combine(event.b == 0 ? op::all : op::alongside, first, ticking());
        case 3: return loop_on(event, depth);
        case 4: return combine(op::race, event, timed());
        case 5: return within_time(one_in(2) ? event : loop_on(event, depth));
        case 6: return within_time(one_in(2) ? first : chain);
        case 7: return combine(event.b == 0 ? op::all : op::race, chain, loop_on(timed(), depth));
        case 8:
            return {
                op::skippable, 0, 1, {loop_on({op::call, 0, 0, {timed(), leaf(op::event)}}, depth), event}};
        case 9:
            return combine(op::all, loop_on({op::call, 0, 0, {{op::seat, 1, 0}, {op::next_frame}}}, depth),
                           {op::call,
                            1,
                            0,
                            {{op::call, 0, 0, {{op::seat, 1}, timed()}}, {op::try_seat, 1, hold_count}}});
        case 10:
            return {op::all,
                    0,
                    0,
                    {within_time({op::queue}),
                     {op::race, 0, 0, {{op::queue}, {op::call, 0, 0, {timed(), {op::wake_one}}}}},
                     {op::queue}}};
        case 14:
            return {op::all,
                    0,
                    0,
                    {{op::call, 0, 0, {{op::block}, timed(), {op::release}, {op::block}}}, {op::acquire}}};
        case 11:
        case 12:
        case 13: return loop_on(leaf(op::bell), depth);
        default: {
            // A callee that cancels its caller, or the caller of that.
            node callee{op::call,
                        0,
                        0,
                        {timed(), one_in(2) ? node{op::cancel, 2 + below(2)} : leaf(op::cancel_scope)}};
            add(callee, below(3), op::call, op::look, depth);
            for (std::size_t calls = 1 + below(2); calls > 0; --calls)
                callee = {op::call, 0, 0, {leaf(op::local), {op::run, some_place(), 0, {callee}}}};
            return callee;
        }
        }
    }

    int budget_;
    bool has_idioms_ = false;
    std::size_t spread_ = 1; ///< How many of each kind of source it uses.
    std::array<std::size_t, op_count> weights_{};
};

/// Adds a copy of `whole` for each way to simplify one node of `nodes`, which is a part of it.
void simplify(program& whole, std::vector<node>& nodes, std::vector<program>& found) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto try_with = [&](const std::vector<node>& others) {
            const std::vector<node> before = nodes;
            nodes.insert(nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(i)), others.begin(),
                         others.end());
            found.push_back(well_formed(whole));
            nodes = before;
        };
        const node old = nodes[i];
        try_with({});
        if (!old.children.empty()) try_with(old.children);
        if (old.what != op::call && is_task(old.what)) try_with({{op::call, old.a, old.b, old.children}});
        if (old.what == op::crowd || old.what == op::restart)
            try_with({{op::spawn, old.a, old.b, old.children}});
        if (old.a != 0) try_with({{old.what, old.a / 2, old.b, old.children}});
        if (old.a > 1) try_with({{old.what, 0, old.b, old.children}});
        if (old.b != 0) try_with({{old.what, old.a, old.b / 2, old.children}});
    }
    for (node& each : nodes) simplify(whole, each.children, found);
}

std::size_t complexity(const std::vector<node>& nodes) {
    std::size_t total = 0;
    for (const node& each : nodes)
        total += 1000 + static_cast<std::size_t>(each.what) + each.a + each.b + complexity(each.children);
    return total;
}

rc::Seq<program> shrinks(program whole) {
    std::vector<program> found;
    simplify(whole, whole.steps, found);
    // Making a program well-formed may put back what was taken out.
    const std::size_t limit = complexity(whole.steps);
    std::erase_if(found, [&](const program& each) { return complexity(each.steps) >= limit; });
    return rc::seq::fromContainer(std::move(found));
}

} // namespace

rc::Gen<program> programs() {
    return [](const rc::Random& random, int size) {
        return rc::shrinkable::shrinkRecur(author{random, size}.write(), &shrinks);
    };
}

} // namespace property
