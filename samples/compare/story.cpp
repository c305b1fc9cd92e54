#include "story.hpp"

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <string>
#include <utility>

namespace compare {
namespace {

struct moment {
    std::vector<std::string> notes;
    picture shown;
    bool takes_input = false;
};

std::vector<moment> play(const style& way, const recording& keys) {
    console io;
    world w{io};
    const std::unique_ptr<runner> game = way.make_runner();
    std::vector<moment> story;
    for (const key pressed : keys) {
        io.pressed = pressed;
        game->update();
        if (!game->takes_input(w)) {
            if (pressed == key::right) w.note("(right is ignored)");
        } else if (pressed == key::right) {
            game->start(process::step, w);
        } else if (pressed == key::confirm && w.both_stand()) {
            game->start(process::battle, w);
        }
        story.push_back({std::exchange(io.notes, {}), w, game->takes_input(w)});
    }
    return story;
}

/// Null if there is none.
const char* difference(const moment& a, const moment& b) {
    if (a.notes != b.notes) return "what happens";
    if (a.shown != b.shown) return "what is drawn";
    return a.takes_input != b.takes_input ? "whether input is taken" : nullptr;
}

void print_row(std::ostream& out, const std::string& frame, const std::vector<std::string>& cells) {
    out << std::right << std::setw(5) << frame << std::left;
    for (const std::string& cell : cells) out << "  " << std::setw(&cell == &cells.back() ? 0 : 20) << cell;
    out << '\n';
}

void print_frame(std::ostream& out, std::size_t frame, std::span<const std::vector<moment>> stories) {
    for (std::size_t line = 0;; ++line) {
        std::vector<std::string> cells;
        for (const std::vector<moment>& story : stories)
            cells.push_back(line < story[frame].notes.size() ? story[frame].notes[line] : "");
        if (std::ranges::all_of(cells, &std::string::empty)) return;
        print_row(out, std::to_string(frame), cells);
    }
}

} // namespace

recording battle_keys() {
    recording keys(620);
    keys[40] = key::confirm; // attack
    keys[130] = key::down;
    keys[140] = key::confirm; // a spell, which the slime breaks
    keys[200] = key::right;
    keys[260] = key::down;
    keys[270] = key::confirm; // attack
    keys[360] = key::down;
    keys[440] = key::confirm; // a spell that works
    return keys;
}

recording scene_keys() {
    recording keys(60);
    for (const std::size_t frame : {1U, 6U, 12U, 13U, 30U}) keys[frame] = key::right;
    const recording battle = battle_keys();
    keys.insert(keys.end(), battle.begin(), battle.end());
    keys[60] = key::confirm;
    return keys;
}

bool play_side_by_side(std::span<const style> styles, const recording& keys, std::ostream& out) {
    std::vector<std::string> names;
    std::vector<std::vector<moment>> stories;
    for (const style& way : styles) {
        names.push_back(way.name);
        stories.push_back(play(way, keys));
    }

    print_row(out, "Frame", names);
    for (std::size_t frame = 0; frame < keys.size(); ++frame) {
        print_frame(out, frame, stories);
        for (std::size_t other = 1; other < stories.size(); ++other) {
            if (const char* what = difference(stories[0][frame], stories[other][frame])) {
                out << "\nIn frame " << frame << ", " << names[0] << " and " << names[other] << " differ in "
                    << what << ".\n";
                return false;
            }
        }
    }
    out << "\nAll agree on each of " << keys.size() << " frames.\n";
    return true;
}

} // namespace compare
