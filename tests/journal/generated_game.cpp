#include "generated_game.hpp"

#include "game_scripts.hpp"

#include <chrono>
#include <random>

namespace whole_games {
namespace {

using coframe::frames;
using coframe::hold;

coframe::task<> try_door(coframe::gate& door) {
    hold turn = co_await door.acquire();
    turn.release();
    co_await coframe::never;
}

bool mentions(const std::string& text, const char* word) {
    return text.find(word) != std::string::npos;
}

} // namespace

generated_game::generated_game(const game_plan& to_play) : plan(to_play) {
    scripts.on_error([this](const coframe::script_failure& failure) { judge(failure.error); });
    saves.set_release("1");
    saves.keep("world", w);
    saves.keep("post", post);
    saves.keep("mood", moods[0]);
    saves.keep("other mood", moods[1]);
    define_scripts();
    if (plan.options.broken == slip::host_gate) saves.spawn("", "doorman");
    for (unsigned kind = 0; kind < 4; ++kind)
        if ((plan.first_scripts >> kind & 1U) != 0)
            w.cast[kind] = saves.spawn(paths[kind], "script", kind, kind);
}

void generated_game::define_scripts() {
    saves.define_error<too_poor>("too_poor");
    saves.define_type<loot>();
    saves.define("script", [this](unsigned kind, memory m) {
        return run_script({plan.kinds[kind % plan.kinds.size()], *this, kind, m});
    });
    // A save knows a gate only through a live script's wait, so the host's hold is seen only beside one.
    saves.define("doorman", [this] { return try_door(door); });
}

void generated_game::judge(const std::exception_ptr& error) {
    std::string text;
    bool is_refusal = false;
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& thrown) {
        text = thrown.what();
        is_refusal = dynamic_cast<const coframe::journal_error*>(&thrown) != nullptr;
    }
    if (mentions(text, "planned")) return;
    // A plan may put a checkpoint under a subscription, or a second loop in a callee that has no step around
    // it. Nothing else is refused in a game that keeps the rules.
    const bool is_misplaced = mentions(text, "would forget subscription") || mentions(text, "called twice");
    if (is_misplaced || (is_refusal && plan.options.broken != slip::none)) {
        if (refusals++ == 0) refusal = text;
    } else if (surprise.empty()) {
        surprise = text;
    }
}

void generated_game::give_input(unsigned dice) {
    const unsigned number = dice / 32;
    const char* path = paths[number % paths.size()];
    if ((plan.muted_inputs >> dice % 32 & 1U) != 0) return;
    switch (dice % 32) {
    case 0:
    case 1:
    case 2: bell.notify(w.frame); break;
    case 3:
    case 4: key.notify(w.frame); break;
    case 5:
    case 6: post.is_closed() ? void() : post.send(w.frame); break;
    case 7:
    case 8: w.flags[number % 2] = !w.flags[number % 2]; break;
    case 9: saves.set_paused(path, true); break;
    case 10:
    case 11:
        for (const char* each : paths) saves.set_paused(each, false);
        break;
    case 12:
    case 13:
    case 14: w.cast[number % 4] = saves.spawn(path, "script", number / 7 % 6, number); break;
    case 15: saves.scope(path).set_speed(number / 7 % 2 == 0 ? 1 : 0.6); break;
    case 16: number % 3 == 0 ? saves.cancel(w.cast[number % 4]) : scripts.flush(); break;
    case 17: saves.scope(path).skip(frames(number / 7 % 4)); break;
    case 18: number % 3 == 0 ? saves.close("camp") : void(); break;
    case 19:
        if (plan.options.broken == slip::host_pause)
            host_hold = host_hold ? hold{} : saves.scope("town").pause();
        if (plan.options.broken == slip::host_gate) host_hold = host_hold ? hold{} : door.block();
        break;
    case 20:
    case 21: horn.notify(); break;
    case 22: drops.notify({std::string(number % 5, 'x')}); break;
    case 23: line.wake_one(); break;
    case 24: number % 3 == 0 ? line.wake_all() : void(line.wake_one()); break;
    case 25: moods[number % 2].go(static_cast<int>(number / 2 % 3)); break;
    case 26:
        for (int ring = 0; ring < 3; ++ring) bell.notify(w.frame + ring);
        break;
    default: return;
    }
    coframe::detail::validate(saves);
}

void generated_game::play_frame() {
    std::minstd_rand dice{
        static_cast<std::uint32_t>(mix(mix(plan.seed, 7), static_cast<memory>(++w.frame)) >> 8U)};
    const auto roll = [&] { return static_cast<unsigned>(dice() >> 4U); };
    give_input(roll());
    give_input(roll());
    if (plan.seed % 4 == 3 && roll() % 2 == 0)
        scripts.advance(std::chrono::microseconds(roll() % 40'000));
    else
        scripts.tick();
    coframe::detail::validate(saves);
    give_input(roll());
    give_input(roll());
}

sight generated_game::look() {
    sight seen{w, {}};
    for (const std::size_t count :
         {scripts.size(), post.size(), door.holders().size(), seats.available(), line.size()})
        seen.others.push_back(static_cast<std::int64_t>(count));
    for (const coframe::state_machine<int>& mood : moods)
        seen.others.push_back(mood.current() * 3 + mood.previous());
    for (const char* path : {"town", "town/inn", "wilds", "ui"}) {
        seen.others.push_back(saves.scope(path).time().count());
        seen.others.push_back(static_cast<std::int64_t>(saves.scope(path).effective_speed() * 1e6));
    }
    return seen;
}

} // namespace whole_games
