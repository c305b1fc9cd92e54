#include <coframe/snapshot.hpp>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

namespace coframe {
namespace {

std::string escaped(std::string_view name) {
    std::string text;
    for (const char character : name) {
        const auto code = static_cast<unsigned char>(character);
        if (code >= 0x20 && code != 0x7f) {
            text += character;
        } else {
            std::array<char, 8> escape{};
            std::snprintf(escape.data(), escape.size(), "\\x%02x", code);
            text += character == '\n' ? "\\n" : escape.data();
        }
    }
    return text;
}

std::string number(double value) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.10g", value);
    return digits.data();
}

/// The indent stops growing, or the text of a deep tree would be quadratic.
void start_line(std::string& text, std::size_t depth) {
    text.append(2 * std::min<std::size_t>(depth, 40), ' ');
}

void add_wait(std::string& text, const wait_snapshot& wait, std::size_t depth) {
    text += wait.waits_for == "running" ? "running" : "waits for " + escaped(wait.waits_for);
    if (wait.frames_left) text += ", " + number(*wait.frames_left) + " frames left";
    for (std::size_t i = 0; i < wait.holders.size(); ++i)
        text += (i == 0 ? ", held by \"" : ", \"") + escaped(wait.holders[i]) + '"';
    if (wait.holder_count > wait.holders.size())
        text += " and " + std::to_string(wait.holder_count - wait.holders.size()) + " more";
    if (!wait.step.empty()) text += ", in step \"" + escaped(wait.step) + '"';
    text += wait.ready ? ", ready\n" : "\n";
    for (const task_location& task : wait.stack) {
        start_line(text, depth + 1);
        text += "in " + task.function + " (" + task.file + ':' + std::to_string(task.line) + ")\n";
    }
}

void add_script(std::string& text, const script_snapshot& script, std::size_t depth) {
    start_line(text, depth);
    text += "script " + std::to_string(script.id) + " \"" + escaped(script.name) + "\", since frame " +
            std::to_string(script.began) + ": ";
    add_wait(text, script, depth);
    for (const branch_snapshot& side : script.branches) {
        start_line(text, depth + side.depth);
        text += "branch " + std::to_string(side.index) + ": ";
        add_wait(text, side, depth + side.depth);
    }
}

} // namespace

std::string to_string(const scheduler_snapshot& snapshot) {
    std::vector<std::vector<const script_snapshot*>> scripts_of(snapshot.scopes.size());
    for (const script_snapshot& script : snapshot.scripts) scripts_of.at(script.scope).push_back(&script);

    std::string text = "frame " + std::to_string(snapshot.frame) + '\n';
    for (std::size_t i = 0; i < snapshot.scopes.size(); ++i) {
        const scope_snapshot& home = snapshot.scopes[i];
        if (home.depth != 0) {
            start_line(text, home.depth);
            text += "scope \"" + escaped(home.name) + '"' + (home.paused ? ", paused" : "");
            text += home.speed == 1 ? "\n" : ", speed " + number(home.speed) + '\n';
        }
        for (const script_snapshot* script : scripts_of[i]) add_script(text, *script, home.depth + 1);
    }
    return text;
}

} // namespace coframe
