// What the host, scripts and destructors can do.

#include "model.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace property::model {

/// Gives the error, if it throws one.
progress world::act(const node& code, actor who) {
    reached.insert(name_of(code.what));
    switch (code.what) {
    case op::local:
        who.inside->locals.push_back({&code, ++serial_});
        note("made", who, code.line, serial_);
        break;
    case op::fail:
        if (!who.self) break;
        note("threw", who, code.line, ++serial_);
        return outcome{outcome::error, serial_};
    case op::spawn:
    case op::crowd:
    case op::restart:
        for (std::size_t i = code.what == op::crowd ? crowd_size : 1; i > 0 && scripts_.size() < most_scripts;
             --i) {
            script& made = make_script(code, who);
            if (code.what == op::restart && !made.home->closed) {
                replace_all(made);
            }
            launch(made);
            return_to_caller();
            made.has_handle = true;
        }
        break;
    case op::cancel:
        if (script* victim = script_at(code.a, who)) cancel(*victim);
        break;
    case op::cancel_scope: cancel(scope_at(code.a, who)); break;
    case op::renew_scope: {
        scope& parent = place_at(code.b, who);
        scope& made = all_scopes_.emplace_back(scope{&parent, parent.closed});
        close(*std::exchange(scopes_[slot_at(code.a, who)], &made));
        break;
    }
    case op::pause:
        ++scope_at(code.a, who).pauses;
        keep({&scope_at(code.a, who)}, code.b, who);
        break;
    case op::block:
        ++at(gates_, code.a)->holds;
        keep({nullptr, at(gates_, code.a)}, code.b, who);
        break;
    case op::scale: {
        if (++scales_ > most_scales) break;
        scope& slowed = scope_at(code.a, who);
        slowed.half_scales.push_back(at(half_scales, code.b / (hold_count + 1)));
        if (slowed.half_scales.size() > 1) reached.insert("scales stacked");
        keep({nullptr, nullptr, &slowed, slowed.half_scales.back()}, code.b, who);
        break;
    }
    case op::try_seat: {
        source& semaphore = *at(semaphores_, code.a);
        const bool got = unclaimed(semaphore, op::seat) > 0;
        if (!got && semaphore.holds < semaphore.seats) reached.insert("a seat refused because it is owed");
        if (got) ++semaphore.holds;
        note("seated", who, code.line, got);
        keep({nullptr, got ? &semaphore : nullptr}, code.b, who);
        break;
    }
    case op::release: release(std::exchange(at(holds_, code.a), {})); break;
    case op::speed: scope_at(code.a, who).half_speed = at(half_speeds, code.b); break;
    case op::skip: {
        if (++skips_ > most_skips) break;
        const skipped result = ask_for_skip({&scope_at(code.a, who), code.b});
        return_to_caller();
        reached.insert(std::array{"skip: done", "skip: blocked", "skip: limit", "skip: deferred"}.at(
            static_cast<std::size_t>(result)));
        note("skipped", who, code.line, static_cast<int>(result));
        break;
    }
    case op::toggle: at(flags_, code.a) = !at(flags_, code.a); break;
    case op::relocate: break;
    case op::ask_to_flush: wants_flush_ = wants_flush_ || who.self; break;
    case op::look: look(code, who); break;
    default: signal(code);
    }
    return {};
}

void world::wake_listeners(source& event, std::optional<int> value) {
    for (strand* runner : event.line) {
        wait& now = runner->now;
        if (now.collects) now.later.push_back(value.value_or(0));
        if (now.ready) continue;
        if (event.ignores_paused && is_paused(runner->owner->home)) {
            reached.insert("an event missed in a pause");
            continue;
        }
        now.given = outcome{outcome::result, value.value_or(0)};
        now.ready = true;
        now.collects = value.has_value();
    }
}

void world::signal(const node& code) {
    source& event = *at(events_, code.a);
    source& channel = *at(channels_, code.a);
    switch (code.what) {
    case op::notify:
        wake_listeners(event, ++serial_);
        for (source* subscription : event.subscriptions) {
            if (subscription->destroyed) continue;
            subscription->values.push_back(serial_);
            share_out(*subscription);
        }
        break;
    case op::renew_event:
        for (source* subscription : event.subscriptions) subscription->destroyed = true;
        renew(at(events_, code.a));
        at(events_, code.a)->ignores_paused = event.ignores_paused;
        break;
    case op::ring: wake_listeners(*at(bells_, code.a), {}); break;
    case op::renew_bell:
        renew(at(bells_, code.a));
        at(bells_, code.a)->ignores_paused = code.a % 2 == 1;
        break;
    case op::subscribe:
        renew(at(subscriptions_, code.a));
        at(events_, code.b)->subscriptions.push_back(at(subscriptions_, code.a));
        break;
    case op::send:
        note(channel.closed ? "refused" : "sent", {}, 0, ++serial_);
        if (!channel.closed) channel.values.push_back(serial_);
        share_out(channel);
        break;
    case op::close:
        channel.closed = true;
        share_out(channel);
        break;
    case op::renew_channel: renew(at(channels_, code.a)); break;
    case op::renew_gate: renew(at(gates_, code.a)); break;
    case op::complete: {
        source& completion = *at(completions_, code.a);
        ++serial_;
        if (!completion.settled && !completion.destroyed)
            completion.settled = outcome{code.b % 2 == 0 ? outcome::result : outcome::error, serial_};
        break;
    }
    case op::drop_setter: at(completions_, code.a)->destroyed = true; break;
    case op::renew_semaphore:
        renew(at(semaphores_, code.a));
        at(semaphores_, code.a)->seats = at(seats, code.a);
        break;
    case op::wake_one: note("woke", {}, code.line, wake_one(*at(queues_, code.a))); break;
    case op::wake_all:
        for (strand* runner : at(queues_, code.a)->line) {
            runner->now.given = outcome{};
            runner->now.ready = true;
        }
        break;
    case op::renew_queue: renew(at(queues_, code.a)); break;
    case op::go: go(*at(machines_, code.a), static_cast<int>(code.b % state_count)); break;
    case op::renew_machine: renew(at(machines_, code.a)); break;
    default: renew(at(completions_, code.a));
    }
}

void world::look(const node& code, actor who) {
    note("size", who, code.line, std::ssize(live_));
    for (const scope* each : scopes_) {
        const auto is_inside = [&](const script* live) { return is_within(live->home, each); };
        note("scope", who, code.line, std::ranges::count_if(live_, is_inside));
    }
    for (std::size_t i = 0; i < pair_count; ++i) {
        note("queued", who, code.line,
             std::ssize(channels_[i]->values) * 1000 + std::ssize(subscriptions_[i]->values));
        note("holds", who, code.line, gates_[i]->holds);
        note("number", who, code.line, 0, static_cast<double>(numbers_[i]) / 100);
    }
    int states = 0;
    for (const script& each : scripts_)
        if (each.has_handle) states = fold(states, static_cast<int>(each.status));
    note("states", who, code.line, states);
    if (code.what == op::look) look_closely(code, who);
}

/// These are asked seldom, so that the scheduler also runs for long without working them out.
void world::look_closely(const node& code, actor who) {
    constexpr double any = std::numeric_limits<double>::quiet_NaN();
    for (const scope* each : scopes_) {
        note("speed", who, code.line, 0, each->closed ? any : is_paused(each) ? 0 : in_frames(step_of(each)));
        note("time", who, code.line, 0, each->closed ? any : in_frames(each->time));
    }
    for (std::size_t i = 0; i < pair_count; ++i) {
        note("available", who, code.line, unclaimed(*semaphores_[i], op::seat));
        note("waiters", who, code.line,
             std::ranges::count_if(queues_[i]->line, [](const strand* each) { return !each->now.ready; }));
        note("machine", who, code.line, machines_[i]->current * 10 + machines_[i]->previous);
    }
}

void world::keep(hold made, std::size_t slot, actor who) {
    if (slot % (hold_count + 1) == hold_count && who.inside)
        who.inside->locals.push_back({nullptr, 0, made});
    else
        release(std::exchange(at(holds_, slot), made));
}

void world::release(hold held) {
    if (held.shut) {
        --held.shut->holds;
        share_out(*held.shut);
    }
    if (held.scaled)
        held.scaled->half_scales.erase(std::ranges::find(held.scaled->half_scales, held.half_scale));
    if (held.paused) {
        --held.paused->pauses;
        share_out_all();
    }
}

void world::renew(source*& slot) {
    if (slot) slot->destroyed = true;
    slot = &all_sources_.emplace_back();
    share_out_all();
}

std::size_t world::slot_at(std::size_t index, actor who) {
    if (index == own_scope && who.self) return who.self->slot;
    return index < scope_count ? index : 0;
}

scope& world::scope_at(std::size_t index, actor who) {
    return *scopes_[slot_at(index, who)];
}

/// Somewhere to spawn or to make a scope.
scope& world::place_at(std::size_t index, actor who) {
    if (index == own_scope && who.self) return *who.self->home;
    return index < scope_count ? *scopes_[index] : root_;
}

/// Null for a script whose spawn has not returned a handle.
script* world::script_at(std::size_t index, actor who) {
    script* found = who.self;
    if (index != 0) found = index <= scripts_.size() ? &scripts_[scripts_.size() - index] : nullptr;
    return found && found->has_handle ? found : nullptr;
}

void world::note(std::string_view what, actor who, int line, std::int64_t value, double amount) {
    seen.push_back({what, who.number(), line, value, amount});
}

} // namespace property::model
