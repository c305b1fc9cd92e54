#pragma once

#include <coframe/gate.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace compare {

enum class key { none, right, down, confirm };
enum class order { attack, spell };

inline constexpr int tile = 24; // pixels

struct fighter {
    void hurt(int damage) {
        hp = std::max(0, hp - damage);
        damage_number = damage;
    }

    bool operator==(const fighter&) const = default;

    std::string_view name;
    int hp;
    int shown_hp = hp;
    int damage_number = 0;
    bool swinging = false;
};

/// All that a game would draw.
struct picture {
    bool operator==(const picture&) const = default;

    int hero_x = 0;
    fighter hero{"Hero", 30};
    fighter slime{"Slime", 42};
    order cursor = order::attack;
    bool glowing = false;
    int charge = 0;
};

/// What the host gives the game in a frame, and gets back.
struct console {
    key pressed = key::none;
    bool listening = true;
    std::vector<std::string> notes;
};

struct world : picture {
    explicit world(console& host) : io(&host) {}

    [[nodiscard]] bool pressed(key which) const { return io->pressed == which; }
    [[nodiscard]] bool both_stand() const { return hero.hp > 0 && slime.hp > 0; }

    /// A wounded slime is too slow to break a spell.
    [[nodiscard]] int lunge_frames() const { return slime.hp > 18 ? 30 : 90; }

    void move_cursor() { cursor = cursor == order::attack ? order::spell : order::attack; }

    void stop_glowing() {
        note("Glow", " ends at ", charge);
        glowing = false;
        charge = 0;
    }

    void note(std::string_view who, std::string_view what = "") const {
        if (io->listening) io->notes.push_back(std::string{who}.append(what));
    }

    void note(std::string_view who, std::string_view what, int number) const {
        if (io->listening) note(who, std::string{what} + std::to_string(number));
    }

    console* io;
    coframe::gate input; // lists say SuppressSubsequents instead
};

} // namespace compare
