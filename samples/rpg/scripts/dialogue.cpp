#include "scripts.hpp"

namespace rpg {

namespace {

task<> any_of(game& g, buttons wanted) {
    buttons keys = 0;
    while ((keys & wanted) == 0) keys = co_await g.pressed;
}

/// A press completes the line. Whatever waits next needs a press of its own.
task<> type_out(game& g, speech& line) {
    journal::once("tell",
                  [&] { g.tell(line.speaker.empty() ? line.text : line.speaker + ": " + line.text); });
    co_await race(animate(20ms * std::ssize(line.text), [&](float t) { line.typed = t; }),
                  press(g, "hurry", button::confirm | button::back));
    line.typed = 1;
}

task<> show_line(game& g, std::string_view speaker, std::string_view text) {
    speech line{std::string(speaker), std::string(text)};
    const showing shown{g.props.line, line};
    co_await type_out(g, line);
    co_await press(g, "read", button::confirm);
}

task<bool> show_question(game& g, std::string_view speaker, std::string_view question) {
    speech line{std::string(speaker), std::string(question)};
    const showing shown{g.props.line, line};
    co_await type_out(g, line);

    menu answers{.items = {"Yes", "No"}};
    const auto answer = co_await choose(g, answers);
    const bool yes = answer == 0U;
    journal::once("tell", [&] { g.tell(yes ? "Wren: Yes." : "Wren: No."); });
    co_return yes;
}

task<std::optional<std::size_t>> browse(game& g, menu& list) {
    const showing shown{g.props.choice, list};
    for (list.cursor = journal::restore(list.cursor) % list.items.size();; journal::checkpoint(list.cursor)) {
        const buttons keys = co_await journal::step("key", g.pressed);
        if ((keys & button::confirm) != 0) co_return list.cursor;
        if ((keys & button::back) != 0) co_return std::nullopt;
        move_cursor(list, keys);
    }
}

} // namespace

// The presses that it passes over need no record, so it may as well start again after a load.
task<> press(game& g, std::string_view name, buttons wanted) {
    return journal::restartable(name, any_of(g, wanted));
}

task<> say(game& g, std::string_view speaker, std::string_view text) {
    return journal::step("say", show_line(g, speaker, text));
}

task<bool> ask(game& g, std::string_view name, std::string_view speaker, std::string_view question) {
    // A save of version 1 or 2 may be in a question that had no name, or just past it.
    const bool has_a_name = co_await journal::patched("named questions");
    if (!has_a_name) co_return co_await show_question(g, speaker, question);
    co_return co_await journal::step(name, show_question(g, speaker, question));
}

task<std::optional<std::size_t>> choose(game& g, menu& list) {
    return journal::step("choose", browse(g, list));
}

void move_cursor(menu& list, buttons keys) {
    const std::size_t count = list.items.size();
    if ((keys & button::up) != 0) list.cursor = (list.cursor + count - 1) % count;
    if ((keys & button::down) != 0) list.cursor = (list.cursor + 1) % count;
}

} // namespace rpg
