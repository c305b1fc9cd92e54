#include "painter.hpp"

#include "../logic/utf8.hpp"
#include "art.hpp"
#include "font.hpp"

#include <algorithm>
#include <cmath>

namespace rpg {

namespace {

Uint8 channel(color paint, unsigned shift) {
    return static_cast<Uint8>(paint >> shift);
}

Uint8 to_byte(float share) {
    return static_cast<Uint8>(std::lround(std::clamp(share, 0.0F, 1.0F) * 255));
}

int nearest(float pixels) {
    constexpr float far_away = 30000;
    return static_cast<int>(std::lround(std::clamp(pixels, -far_away, far_away)));
}

void set_tint(SDL_Texture* texture, color tint) {
    SDL_SetTextureColorMod(texture, channel(tint, 16), channel(tint, 8), channel(tint, 0));
}

} // namespace

painter::painter(SDL_Renderer* renderer)
    : renderer_(renderer), light_map_(samples::checked(
                               SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_TARGET,
                                                 nearest(screen_size.x), nearest(screen_size.y)),
                               "the light map")) {
    SDL_SetTextureBlendMode(light_map_.get(), SDL_BLENDMODE_MOD);
}

void painter::begin() {
    int width = 0;
    int height = 0;
    SDL_GetRendererOutputSize(renderer_, &width, &height);
    zoom_ = std::min(real(width) / screen_size.x, real(height) / screen_size.y);
    if (zoom_ > 1) zoom_ = std::floor(zoom_);
    origin_ = (vec2{real(width), real(height)} - screen_size * zoom_) * 0.5F;
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    set_draw_color(0, 1);
    SDL_RenderClear(renderer_);
    const SDL_Rect whole = on_window({}, screen_size);
    SDL_RenderSetClipRect(renderer_, &whole);
}

void painter::end() {
    SDL_RenderSetClipRect(renderer_, nullptr);
}

void painter::box(vec2 corner, vec2 size, color paint, float opacity) {
    if (size.x <= 0 || size.y <= 0 || opacity <= 0) return;
    const SDL_Rect area = on_window(corner, size);
    set_draw_color(paint, opacity);
    SDL_RenderFillRect(renderer_, &area);
}

void painter::picture(const image& art, vec2 corner, const brush& how) {
    SDL_Texture* texture = texture_of(art, how.flash);
    set_tint(texture, how.tint);
    SDL_SetTextureAlphaMod(texture, to_byte(how.opacity));
    const SDL_Rect area =
        on_window(corner, {real(art.width()) * how.scale.x, real(art.height()) * how.scale.y});
    if (how.flipped)
        SDL_RenderCopyEx(renderer_, texture, nullptr, &area, 0, nullptr, SDL_FLIP_HORIZONTAL);
    else
        SDL_RenderCopy(renderer_, texture, nullptr, &area);
}

void painter::figure(const image& art, vec2 feet, const brush& how) {
    picture(art, feet - vec2{real(art.width()) * how.scale.x / 2, real(art.height()) * how.scale.y}, how);
}

void painter::text(std::string_view words, vec2 corner, color paint, float size) {
    letters(words, corner + vec2{0, 1}, ink, size);
    letters(words, corner, paint, size);
}

void painter::caption(std::string_view words, vec2 top_middle, color paint, float size) {
    const vec2 corner = top_middle - vec2{std::floor(real(text_width(words)) * size / 2), 0};
    for (const vec2 offset : {vec2{-1, 0}, vec2{1, 0}, vec2{0, -1}, vec2{-1, 1}, vec2{1, 1}, vec2{0, size}})
        letters(words, corner + offset, ink, size);
    text(words, corner, paint, size);
}

void painter::glow(const light& source) {
    const vec2 reach{source.radius, source.radius};
    add_glow(source.tint, on_window(source.at - reach, reach * 2));
}

void painter::illuminate(color ambient, std::span<const light> lights) {
    SDL_SetRenderTarget(renderer_, light_map_.get());
    set_draw_color(ambient, 1);
    SDL_RenderClear(renderer_);
    for (const light& source : lights) {
        const int radius = nearest(source.radius);
        add_glow(source.tint,
                 {nearest(source.at.x) - radius, nearest(source.at.y) - radius, 2 * radius, 2 * radius});
    }
    SDL_SetRenderTarget(renderer_, nullptr);
    const SDL_Rect whole = on_window({}, screen_size);
    SDL_RenderCopy(renderer_, light_map_.get(), nullptr, &whole);
}

SDL_Texture* painter::texture_of(const image& art, bool flash) {
    auto& texture = textures_[{&art, flash}];
    if (!texture) {
        texture = samples::checked(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_ARGB8888,
                                                     SDL_TEXTUREACCESS_STATIC, art.width(), art.height()),
                                   "a texture");
        const image pixels = flash ? art.silhouette() : art;
        SDL_UpdateTexture(texture.get(), nullptr, pixels.argb(), art.width() * 4);
        SDL_SetTextureBlendMode(texture.get(), &art == &glow_art() ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND);
    }
    return texture.get();
}

SDL_Rect painter::on_window(vec2 corner, vec2 size) const {
    const vec2 at = origin_ + corner * zoom_;
    return {nearest(at.x), nearest(at.y), nearest(size.x * zoom_), nearest(size.y * zoom_)};
}

void painter::add_glow(color tint, const SDL_Rect& area) {
    SDL_Texture* texture = texture_of(glow_art(), false);
    set_tint(texture, tint);
    SDL_RenderCopy(renderer_, texture, nullptr, &area);
}

void painter::letters(std::string_view words, vec2 corner, color paint, float size) {
    for (const char letter : words) {
        if (continues_a_character(letter)) continue;
        picture(glyph(letter), corner, {.scale = {size, size}, .tint = paint});
        corner.x += real(glyph(letter).width() + 1) * size;
    }
}

void painter::set_draw_color(color paint, float opacity) {
    SDL_SetRenderDrawColor(renderer_, channel(paint, 16), channel(paint, 8), channel(paint, 0),
                           to_byte(opacity));
}

} // namespace rpg
