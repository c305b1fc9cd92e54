#pragma once

#include "../logic/world.hpp"
#include "image.hpp"

#include <sample_common/screen.hpp>

#include <map>

namespace rpg {

inline constexpr vec2 screen_size{320, 180};

struct brush {
    vec2 scale{1, 1};
    color tint = white;
    float opacity = 1;
    bool flipped = false;
    bool flash = false; // the shape alone, in the tint
};

struct light {
    vec2 at;
    float radius;
    color tint;
};

/// Draws on a screen of 320 by 180 large pixels, centred in the window. Things are placed to the nearest
/// real pixel, so that movement is smooth.
class painter {
public:
    explicit painter(SDL_Renderer* renderer);

    void begin();
    void end();

    void box(vec2 corner, vec2 size, color paint, float opacity = 1);

    /// `art` must stay where it is, and as it is, until forget().
    void picture(const image& art, vec2 corner, const brush& how = {});
    void forget(const image& art) { textures_.erase({&art, false}); }

    /// A picture placed by the middle of its lower edge.
    void figure(const image& art, vec2 feet, const brush& how = {});

    void text(std::string_view words, vec2 corner, color paint = paper, float size = 1);

    /// Outlined, to stand out against anything.
    void caption(std::string_view words, vec2 top_middle, color paint = paper, float size = 1);

    void glow(const light& source);

    /// Darkens all that was drawn to `ambient`, but for where the lights shine.
    void illuminate(color ambient, std::span<const light> lights);

private:
    [[nodiscard]] SDL_Texture* texture_of(const image& art, bool flash);
    [[nodiscard]] SDL_Rect on_window(vec2 corner, vec2 size) const;
    void add_glow(color tint, const SDL_Rect& area);
    void letters(std::string_view words, vec2 corner, color paint, float size);
    void set_draw_color(color paint, float opacity);

    SDL_Renderer* renderer_;
    samples::sdl_ptr<SDL_Texture> light_map_;
    std::map<std::pair<const image*, bool>, samples::sdl_ptr<SDL_Texture>> textures_;
    vec2 origin_;
    float zoom_ = 1;
};

} // namespace rpg
