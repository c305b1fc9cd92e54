#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace rpg {

struct vec2 {
    float x = 0;
    float y = 0;

    friend vec2 operator+(vec2 a, vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend vec2 operator-(vec2 a, vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend vec2 operator*(vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
    bool operator==(const vec2&) const = default;
};

/// A square of the map, or the way from one to another.
struct tile {
    int x = 0;
    int y = 0;

    friend tile operator+(tile a, tile b) { return {a.x + b.x, a.y + b.y}; }
    friend tile operator-(tile a, tile b) { return {a.x - b.x, a.y - b.y}; }
    bool operator==(const tile&) const = default;
    [[nodiscard]] vec2 position() const { return {static_cast<float>(x), static_cast<float>(y)}; }
};

inline constexpr tile north{0, -1};
inline constexpr tile south{0, 1};
inline constexpr tile west{-1, 0};
inline constexpr tile east{1, 0};

/// One character for each tile; maps.cpp has the legend.
struct tile_map {
    static constexpr int width = 28;
    static constexpr int height = 18;

    std::array<std::string, height> rows;

    /// Everything outside the map is rock.
    [[nodiscard]] char at(tile where) const;
    void set(tile where, char what);
    [[nodiscard]] bool is_floor(tile where) const;
    bool operator==(const tile_map&) const = default;
};

struct person {
    tile at;    // the real place: a step claims its tile as it begins
    vec2 shown; // follows in the time that the step takes
    tile facing = south;
    bool has_news = false; // for Wren

    [[nodiscard]] tile ahead() const { return at + facing; }
    void place(tile where, tile way) { *this = {where, where.position(), way}; }
    bool operator==(const person&) const = default;
};

struct fighter {
    bool present = false;
    int hp = 0;
    int max_hp = 1;
    int shown_hp = 0;
    int power = 0;
    int slowed_rounds = 0;
    bool furious = false;
    float advance = 0; // 0 at its own place, 1 at its target's
    float opacity = 1;

    bool operator==(const fighter&) const = default;
};

/// Places in world::people and world::fighters. Wren, the hero, is in both.
inline constexpr std::size_t wren = 0;
inline constexpr std::size_t elder = 1, baker = 2, fisher = 3;
inline constexpr std::size_t queen = 1, upper_gloom = 2, lower_gloom = 3;
inline constexpr std::size_t cast_size = 4;

inline constexpr std::array<const char*, cast_size> person_names{"Wren", "Elder Maud", "Baker Tam",
                                                                 "Old Finn"};
inline constexpr std::array<const char*, cast_size> fighter_names{"Wren", "Moth Queen", "Gloom", "Murk"};

/// Everything that a save holds besides the scripts' progress. Scripts change it only in journal steps.
struct world {
    int frame = 0;
    tile_map village;
    tile_map cave;
    bool underground = false;
    std::array<person, cast_size> people;
    std::array<fighter, cast_size> fighters;
    vec2 moth{14, -6}; // the Moth Queen on the map
    float flame = 1;   // how brightly the great lantern burns
    float curtain = 0; // 1 is a black screen
    int gold = 0;
    int shown_gold = 0;
    int buns = 0;
    int charms = 0;
    bool won = false;

    [[nodiscard]] tile_map& map() { return underground ? cave : village; }
    [[nodiscard]] const tile_map& map() const { return underground ? cave : village; }

    /// The villager who stands there, if one does.
    [[nodiscard]] std::optional<std::size_t> villager_at(tile where) const;

    /// Whether the map has floor there and nobody stands on it.
    [[nodiscard]] bool is_free(tile where) const;
    bool operator==(const world&) const = default;
};

} // namespace rpg
