#include "scripts.hpp"

namespace rpg {

namespace {

task<request> pick_request(game& g, menu& list) {
    constexpr std::array requests{request::none, request::save, request::load, request::quit};
    for (;;) {
        const buttons keys = co_await g.pressed;
        if ((keys & button::confirm) != 0) co_return requests.at(list.cursor);
        if ((keys & (button::back | button::pause)) != 0) co_return request::none;
        move_cursor(list, keys);
    }
}

} // namespace

/// Runs in the `menus` scope, so its own animation goes on while the world is frozen.
task<> pause_menu(game& g) {
    // A hold would do, but a save cannot bring back the hold of a script that is not saved.
    g.saves.set_paused(world_scope, true);
    const finally thaw{[&] { g.saves.set_paused(world_scope, false); }};
    const hold frozen = g.decoration.pause();
    menu list{.items = {"Resume", "Save", "Load", "Quit"}, .opened = 0};
    spinner sparks;
    const showing menu_shown{g.props.pause_menu, list};
    const showing sparks_shown{g.props.pause_spinner, sparks};

    g.wish = co_await alongside(pick_request(g, list), tween(list.opened, 1.0F, 250ms, ease::out_back),
                                go_round(sparks.turn, 1500ms));
    co_await tween(list.opened, 0.0F, 120ms, ease::in_quad);
}

task<> show_notice(stage& props, std::string text) {
    notice message{std::move(text)};
    const showing shown{props.message, message};
    co_await tween(message.opened, 1.0F, 200ms, ease::out_quad);
    co_await (1s + (50ms * std::ssize(message.text)));
    co_await tween(message.opened, 0.0F, 200ms, ease::in_quad);
}

} // namespace rpg
