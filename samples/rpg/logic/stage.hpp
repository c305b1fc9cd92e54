#pragma once

#include "utf8.hpp"
#include "world.hpp"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace rpg {

struct speech {
    std::string speaker;
    std::string text;
    float typed = 0; // the share of the text that can be seen

    /// The part of the text that can be seen. It never ends inside a character.
    [[nodiscard]] std::string_view seen() const {
        auto size = static_cast<std::size_t>(std::clamp(typed, 0.0F, 1.0F) * static_cast<float>(text.size()));
        while (size > 0 && size < text.size() && continues_a_character(text[size])) --size;
        return std::string_view(text).substr(0, size);
    }
};

struct menu {
    std::vector<std::string> items;
    std::vector<std::string> hints = {};
    std::vector<std::size_t> targets = {}; // the fighter that each item stands for, if they do
    std::size_t cursor = 0;
    float opened = 1;
};

/// The items of the battle menu.
namespace move {
inline constexpr std::size_t strike = 0, charm = 1, bun = 2;
} // namespace move

/// A number or a word that leaps from a fighter.
struct popup {
    std::size_t over = wren;
    std::string text;
    bool hurts = false;
    float age = 0;
};

enum class guard : std::uint8_t { none, too_soon, parried };

/// A foe's blow on its way to Wren.
struct blow {
    bool in_reach = false; // so that it can be parried
    guard met = guard::none;
};

/// Large letters in the middle of the screen.
struct card {
    std::string heading;
    std::string line;
    std::string prompt;
};

struct notice {
    std::string text;
    float opened = 0;
};

/// What live editing has to say. It belongs to the program, and not to a game.
struct live_status {
    std::string text;
    bool is_error = false;
};

struct spinner {
    float turn = 0;
};

struct coin {
    vec2 at; // in tiles
    vec2 velocity;
};

/// Who aims at whom in a battle, and how far through its idle bobbing each fighter is.
struct battlefield {
    std::size_t wrens_target = queen;
    std::array<float, cast_size> bob{};
};

/// What is on screen besides the world. None of it is saved. The pointers lead to locals of scripts, which
/// a load brings back by replay; the rest is decoration.
struct stage {
    const speech* line = nullptr;
    const menu* choice = nullptr;
    const menu* pause_menu = nullptr;
    const popup* number = nullptr;
    const blow* incoming = nullptr;
    const card* title = nullptr;
    const notice* message = nullptr;
    const spinner* loading = nullptr;
    const spinner* pause_spinner = nullptr;
    const battlefield* battle = nullptr;
    const std::size_t* listener = nullptr; // the villager who turns to Wren while they talk

    bool cinema = false;  // a cutscene that can be skipped is playing
    bool can_act = false; // Wren faces something, and input is not locked
    float ambience = 0;   // goes round from 0 to 1, for flames, water and wings
    std::vector<coin> coins;
};

/// Puts a script's local on the stage until the end of the block, however that comes.
template <class T>
class [[nodiscard]] showing {
public:
    showing(const T*& slot, const T& local) : slot_(&slot) { slot = &local; }
    showing(const showing&) = delete;
    showing(showing&&) = delete;
    showing& operator=(const showing&) = delete;
    showing& operator=(showing&&) = delete;
    ~showing() { *slot_ = nullptr; }

private:
    const T** slot_;
};

} // namespace rpg
