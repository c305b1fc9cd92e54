// What the host, scripts and destructors can do.

#include "stage.hpp"

#include <stdexcept>
#include <tuple>
#include <utility>

namespace property::stage {
namespace {

std::size_t slot_at(std::size_t index, actor who) {
    if (index == own_scope) return who.slot;
    return index < scope_count ? index : 0;
}

template <class... Things>
void relocate(Things&... things) {
    std::tuple<Things...> elsewhere{std::move(things)...};
    std::tie(things...) = std::move(elsewhere);
}

} // namespace

locals::~locals() {
    for (; !items.empty(); items.pop_back()) {
        const local& last = items.back();
        if (!last.destructor) continue;
        place_.note("destroyed", who_, last.destructor->line, last.serial);
        for (const node& step : last.destructor->children)
            if (step.what != op::fail) place_.act(step, who_);
    }
}

void world::act(const node& code, actor who) {
    switch (code.what) {
    case op::local:
        who.inside->items.push_back({&code, ++serial_});
        note("made", who, code.line, serial_);
        break;
    case op::fail:
        if (who.number < 0) break;
        note("threw", who, code.line, ++serial_);
        throw mishap{serial_};
    case op::spawn:
    case op::restart: spawn(code, who); break;
    case op::crowd:
        for (std::size_t i = 0; i < crowd_size; ++i) spawn(code, who);
        break;
    case op::cancel: script_at(code.a, who).cancel(); break;
    case op::cancel_scope: scope_at(code.a, who).cancel(); break;
    case op::renew_scope:
        scope_at(code.a, who) =
            with_place(code.b, who, [](const auto& parent) { return parent.make_scope(); });
        break;
    case op::pause: keep(scope_at(code.a, who).pause(), code.b, who); break;
    case op::block: keep(at(gates_, code.a).block(), code.b, who); break;
    case op::scale:
        if (++scales_ > most_scales) break;
        keep(scope_at(code.a, who).scale(at(half_scales, code.b / (hold_count + 1)) / 2.0), code.b, who);
        break;
    case op::try_seat: {
        coframe::hold seat = at(semaphores_, code.a).try_acquire();
        note("seated", who, code.line, static_cast<bool>(seat));
        keep(std::move(seat), code.b, who);
        break;
    }
    case op::release: at(holds_, code.a).release(); break;
    case op::speed: scope_at(code.a, who).set_speed(at(half_speeds, code.b) / 2.0); break;
    case op::skip:
        if (++skips_ > most_skips) break;
        note("skipped", who, code.line,
             static_cast<int>(scope_at(code.a, who).skip(coframe::frames(code.b))));
        break;
    case op::toggle: at(flags_, code.a) = !at(flags_, code.a); break;
    case op::relocate:
        relocate(scopes_, holds_, events_, bells_, subscriptions_, channels_, gates_, semaphores_, queues_,
                 machines_);
        for (std::size_t i = 0; i < completions_.size(); ++i) relocate(completions_[i], setters_[i]);
        break;
    case op::ask_to_flush:
        if (who.number >= 0) scheduler_->flush();
        break;
    case op::look: look(code, who); break;
    default: signal(code);
    }
    validate();
}

void world::spawn(const node& code, actor who) {
    if (scripts_.size() >= most_scripts) return;
    const actor child = new_script(code, who);
    spawned& record = scripts_.back();
    const auto start = [&](auto... what) {
        const std::string name = std::to_string(child.number);
        if (code.what == op::restart) return scope_at(code.a, who).restart(name, std::move(what)...);
        return with_place(code.a, who,
                          [&](const auto& place) { return place.spawn(name, std::move(what)...); });
    };
    task work = as_task(code.children.front(), child);
    record.handle = code.b % 2 == 0
                        ? start(std::move(work))
                        : start([](task given, const token&) { return given; }, std::move(work), token{});
    record.has_handle = true;
}

actor world::new_script(const node& code, actor who) {
    scripts_.emplace_back();
    return {static_cast<int>(scripts_.size()) - 1, slot_at(code.a, who)};
}

void world::signal(const node& code) {
    const std::size_t index = code.a % pair_count;
    const auto policy = index == 0 ? coframe::while_paused::deliver : coframe::while_paused::ignore;
    switch (code.what) {
    case op::notify: events_[index].notify(token{++serial_}); break;
    case op::renew_event: events_[index] = coframe::event<token>{policy}; break;
    case op::ring: at(bells_, code.a).notify(); break;
    case op::renew_bell: at(bells_, code.a) = coframe::event<>{policy}; break;
    case op::subscribe: subscriptions_[index] = at(events_, code.b).subscribe(); break;
    case op::send:
        try {
            channels_[index].send(token{++serial_});
            ledger_.sent(index, serial_);
            note("sent", {}, 0, serial_);
        } catch (const std::logic_error&) {
            note("refused", {}, 0, serial_);
        }
        break;
    case op::close: channels_[index].close(); break;
    case op::renew_channel:
        channels_[index] = {};
        ledger_.renewed(index);
        break;
    case op::renew_gate: gates_[index] = {}; break;
    case op::complete:
        if (code.b % 2 == 0)
            setters_[index].set(token{++serial_});
        else
            setters_[index].fail(std::make_exception_ptr(mishap{++serial_}));
        break;
    case op::drop_setter: setters_[index] = {}; break;
    case op::renew_semaphore: semaphores_[index] = coframe::semaphore{seats[index]}; break;
    case op::wake_one: note("woke", {}, code.line, queues_[index].wake_one()); break;
    case op::wake_all: queues_[index].wake_all(); break;
    case op::renew_queue: queues_[index] = {}; break;
    case op::go: machines_[index].go(static_cast<int>(code.b % state_count)); break;
    case op::renew_machine: machines_[index] = coframe::state_machine<int>{0}; break;
    default: completions_[index] = {}; setters_[index] = completions_[index].setter();
    }
}

void world::look(const node& code, actor who) {
    note("size", who, code.line, static_cast<std::int64_t>(scheduler_->size()));
    for (const coframe::scope& each : scopes_)
        note("scope", who, code.line, static_cast<std::int64_t>(each.size()));
    for (std::size_t i = 0; i < pair_count; ++i) {
        ledger_.expect_queued(i, channels_[i].size());
        note("queued", who, code.line,
             static_cast<std::int64_t>(channels_[i].size() * 1000 + subscriptions_[i].size()));
        note("holds", who, code.line, std::ssize(gates_[i].holders()));
        note("number", who, code.line, 0, static_cast<double>(numbers_[i]) / 100);
    }
    int states = 0;
    for (const spawned& each : scripts_)
        if (each.has_handle) states = fold(states, static_cast<int>(each.handle.state()));
    note("states", who, code.line, states);
    if (code.what == op::look) look_closely(code, who);
}

void world::look_closely(const node& code, actor who) {
    for (const coframe::scope& each : scopes_) {
        note("speed", who, code.line, 0, each.effective_speed());
        note("time", who, code.line, 0, in_frames(each.time()));
    }
    for (std::size_t i = 0; i < pair_count; ++i) {
        note("available", who, code.line, static_cast<std::int64_t>(semaphores_[i].available()));
        note("waiters", who, code.line, static_cast<std::int64_t>(queues_[i].size()));
        note("machine", who, code.line, machines_[i].current() * 10 + machines_[i].previous());
    }

    // A snapshot has to be safe at any moment, also in the middle of a teardown.
    if (scheduler_->snapshot().scripts.size() != scheduler_->size())
        complaints.emplace_back("the snapshot and size() disagree");
}

void world::keep(coframe::hold made, std::size_t slot, actor who) {
    if (slot % (hold_count + 1) == hold_count && who.inside)
        who.inside->items.push_back({nullptr, 0, std::move(made)});
    else
        at(holds_, slot) = std::move(made);
}

coframe::scope& world::scope_at(std::size_t index, actor who) {
    return scopes_[slot_at(index, who)];
}

coframe::script_handle<> world::script_at(std::size_t index, actor who) const {
    const std::size_t number = index == 0 ? static_cast<std::size_t>(who.number) : scripts_.size() - index;
    if (number >= scripts_.size()) return {};
    return scripts_[number].handle;
}

void world::note(std::string_view what, actor who, int line, std::int64_t value, double amount) {
    seen.push_back({what, who.number, line, value, amount});
}

} // namespace property::stage
