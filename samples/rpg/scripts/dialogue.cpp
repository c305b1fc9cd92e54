#include "scripts.hpp"

namespace rpg {

namespace {

/// A press completes the line. An event remembers nothing, so whatever waits next needs a press of its own.
task<> type_out(journal& j, game& g, speech& line) {
    co_await j.step("tell",
                    [&] { g.tell(line.speaker.empty() ? line.text : line.speaker + ": " + line.text); });
    co_await coframe::race(j.animate("type", 20ms * std::ssize(line.text), [&](float t) { line.typed = t; }),
                           j.restartable("hurry", press(g, button::confirm | button::back)));
    line.typed = 1;
}

task<std::optional<std::size_t>> browse(journal& j, game& g, menu& list) {
    const showing shown{g.props.choice, list};
    for (list.cursor = j.restore(list.cursor) % list.items.size();; j.checkpoint(list.cursor)) {
        const buttons keys = co_await j.step("key", g.pressed);
        if ((keys & button::confirm) != 0) co_return list.cursor;
        if ((keys & button::back) != 0) co_return std::nullopt;
        move_cursor(list, keys);
    }
}

} // namespace

task<> press(game& g, buttons wanted) {
    buttons keys = 0;
    while ((keys & wanted) == 0) keys = co_await g.pressed;
}

task<> say(journal& j, game& g, std::string_view speaker, std::string_view text) {
    co_await j.step("say", [&](journal& own) -> task<> {
        speech line{std::string(speaker), std::string(text)};
        const showing shown{g.props.line, line};
        co_await type_out(own, g, line);
        co_await own.restartable("read", press(g, button::confirm));
    });
}

task<bool> ask(journal& j, game& g, std::string_view speaker, std::string_view question) {
    speech line{std::string(speaker), std::string(question)};
    const showing shown{g.props.line, line};
    co_await type_out(j, g, line);

    menu answers{.items = {"Yes", "No"}};
    const auto answer = co_await choose(j, g, answers);
    const bool yes = answer == 0U;
    co_await j.step("tell", [&] { g.tell(yes ? "Wren: Yes." : "Wren: No."); });
    co_return yes;
}

task<std::optional<std::size_t>> choose(journal& j, game& g, menu& list) {
    co_return co_await j.step("choose", [&](journal& own) { return browse(own, g, list); });
}

void move_cursor(menu& list, buttons keys) {
    const std::size_t count = list.items.size();
    if ((keys & button::up) != 0) list.cursor = (list.cursor + count - 1) % count;
    if ((keys & button::down) != 0) list.cursor = (list.cursor + 1) % count;
}

} // namespace rpg
