#include "scene.hpp"

namespace compare::with_lists {
namespace {

command_list say(world& w, const char* text) {
    return in_order(act([&w, text] { w.note(text); }), wait(30));
}

command_list strike(world& w, fighter& attacker, fighter& target, int damage) {
    command_list list;
    list.push_back(act([&] {
        w.note(attacker.name, " strikes");
        attacker.swinging = true;
    }));
    list.push_back(wait(20));
    list.push_back(act([&, damage] {
        attacker.swinging = false;
        target.hurt(damage);
        w.note(target.name, " takes ", damage);
    }));
    list.push_back(wait(30));
    list.push_back(act([&] { target.damage_number = 0; }));
    list.push_back(later([&] { return in_order(slide(target.shown_hp, target.hp, 30)); }));
    list.push_back(act([&] { w.note(target.name, " shows HP ", target.shown_hp); }));
    return list;
}

command_list choose(world& w) {
    return in_order(act([&] { w.note("Attack or spell?"); }), poll([&] {
                        if (w.pressed(key::down)) w.move_cursor();
                        return w.pressed(key::confirm);
                    }));
}

command_list chant(world& w) {
    return in_order(act([&] { w.glowing = true; }), slide(w.charge, 120, 60));
}

command_list lunge(world& w) {
    return in_order(act([&] { w.note("Slime lunges"); }), wait(w.lunge_frames()));
}

command_list cast(world& w) {
    return in_order(act([&] { w.note("Hero chants"); }), first_of(chant(w), lunge(w), [&](bool chanted) {
                        w.stop_glowing(); // a list that is dropped runs nothing more
                        return chanted ? strike(w, w.hero, w.slime, 18) : strike(w, w.slime, w.hero, 6);
                    }));
}

command_list turn(world& w) {
    command_list list = choose(w);
    list.push_back(
        later([&] { return w.cursor == order::attack ? strike(w, w.hero, w.slime, 12) : cast(w); }));
    return list;
}

} // namespace

command_list step(world& w) {
    return in_order(act([&] { w.note("Hero", " leaves tile ", w.hero_x / tile); }),
                    slide(w.hero_x, w.hero_x + tile, 12));
}

command_list battle(world& w) {
    command_list list = say(w, "A slime appears!");
    list.push_back(repeat_while([&] { return w.both_stand(); }, [&] { return turn(w); }));
    list.push_back(later([&] { return say(w, w.hero.hp > 0 ? "Victory!" : "Defeat."); }));
    return list;
}

} // namespace compare::with_lists
