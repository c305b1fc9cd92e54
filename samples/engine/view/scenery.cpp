#include "paint.hpp"

namespace siege {
namespace {

constexpr float horizon = 4.6F;

void paint_mountains(const canvas& c, std::uint32_t range, float height, ImU32 ink) {
    for (std::uint32_t i = 0; i < 9; ++i) {
        const float x = 4 * static_cast<float>(i) + 3 * scatter(range, i) - 1;
        const float top = height * (0.35F + 0.65F * scatter(range + 7, i));
        c.polygon({{x - 2.2F * top, horizon}, {x, horizon + top}, {x + 2 * top, horizon}}, ink);
    }
}

} // namespace

void paint_sky(const canvas& c, float seconds) {
    c.band(stage_height, 10.5F, colour(0x1b1b46), colour(0x62417f));
    c.band(10.5F, horizon, colour(0x62417f), colour(0xf7a06c));
    for (std::uint32_t i = 0; i < 70; ++i) {
        const float height = scatter(i, 2);
        const float twinkle = 0.7F + 0.3F * std::sin(2 * seconds + static_cast<float>(i));
        c.disc({stage_width * scatter(i, 1), 10.5F + 7.5F * height}, 0.025F + 0.025F * scatter(i, 3),
               colour(0xffffff, height * twinkle));
    }
    for (const float radius : {3.2F, 2.6F, 2.1F}) c.disc({10.2F, 6.6F}, radius, colour(0xffd9a0, 0.1F));
    c.disc({10.2F, 6.6F}, 1.7F, colour(0xffe6b3));
    paint_mountains(c, 1, 2.8F, colour(0xa8638a));
    paint_mountains(c, 2, 1.5F, colour(0x7a4b80));
    c.band(horizon, sea_level, colour(0xb9748a), colour(0x3d4585));
    for (std::uint32_t i = 0; i < 12; ++i) {
        const auto row = static_cast<float>(i);
        const b2Vec2 middle{10.2F + 0.3F * std::sin(seconds + 2 * row), horizon - 0.15F - 0.25F * row};
        c.box({middle, 0}, {0.5F + scatter(i, 4), 0.03F}, colour(0xffe6b3, 0.6F - 0.04F * row));
    }
}

void paint_sea(const canvas& c, float seconds) {
    c.band(sea_level, 0, colour(0x3d4585, 0.85F), colour(0x171b44));
    for (std::uint32_t i = 0; i < 22; ++i) {
        const float x = 1.5F * static_cast<float>(i) + 0.4F * std::sin(seconds + 6 * scatter(i, 5));
        c.box({{x, sea_level - 0.4F * scatter(i, 6)}, 0}, {0.45F, 0.025F}, colour(0xb9c4ff, 0.35F));
    }
}

} // namespace siege
