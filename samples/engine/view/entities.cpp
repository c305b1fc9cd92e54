#include "paint.hpp"

namespace siege {
namespace {

void paint_land(const canvas& c, const entity& land) {
    const b2Vec2 top = land.now.position + b2Vec2{0, land.half_size.y};
    c.box(land.now, land.half_size, colour(0x2f2547));
    for (std::uint32_t i = 0; i < 24; ++i) {
        const b2Vec2 offset{(land.half_size.x - 0.6F) * (2 * scatter(i, 8) - 1),
                            -0.7F - 2.2F * scatter(i, 9)};
        c.box({top + offset, 0}, {0.2F + 0.3F * scatter(i, 10), 0.09F}, colour(0x3e3159));
    }
    c.box({top - b2Vec2{0, 0.16F}, 0}, {land.half_size.x + 0.12F, 0.16F}, colour(0x4f9d7a));
}

void paint_crate(const canvas& c, const entity& crate, pose at) {
    const b2Vec2 inside = 0.78F * crate.half_size;
    c.box(at, crate.half_size, colour(0x5e3526));
    c.box(at, 0.93F * crate.half_size, colour(0xe3a45f));
    c.box(at, inside, colour(0xb5713f));
    for (const float slant : {-b2_pi / 4, b2_pi / 4})
        c.box({at.position, at.angle + slant}, {1.4F * inside.x, 0.07F}, colour(0xe3a45f));
    c.box(at, crate.half_size, colour(0x2a1420, 0.6F * crate.progress));
    c.box(at, crate.half_size, colour(0xffffff, 0.8F * crate.glow));
}

void paint_balloon(const canvas& c, b2Vec2 at, float radius) {
    const b2Vec2 basket = at - b2Vec2{0, 1.65F * radius};
    for (const float side : {-1.0F, 1.0F})
        c.line(at + b2Vec2{0.7F * side * radius, -0.6F * radius}, basket + b2Vec2{0.15F * side, 0}, 0.03F,
               colour(0xf3dfc1));
    c.box({basket, 0}, {0.2F, 0.15F}, colour(0xb5713f));
    c.disc(at, radius, colour(0xd6405f));
    c.disc(at + b2Vec2{-0.08F, 0.08F}, 0.83F * radius, colour(0xf25f70));
    c.disc(at + b2Vec2{-0.3F, 0.33F}, 0.2F * radius, colour(0xffffff, 0.6F));
}

void paint_bomb(const canvas& c, const entity& bomb, b2Vec2 at) {
    const b2Vec2 stride = bomb.now.position - bomb.before.position;
    for (const float back : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F})
        c.disc(at - back * stride, 0.26F - 0.04F * back, colour(0xffc46b, 0.7F - 0.12F * back));
    c.disc(at, bomb.half_size.x, colour(0x191629));
    c.disc(at + b2Vec2{-0.1F, 0.1F}, 0.08F, colour(0x8d89b3));
    c.disc(at, bomb.half_size.x, colour(0xfff1c9, bomb.glow));
}

/// Pieces that fly out and fall as the effect ages.
void paint_pieces(const canvas& c, const entity& effect, std::uint32_t rgb, float arc) {
    const auto id = static_cast<std::uint32_t>(effect.id);
    const float age = effect.progress;
    for (std::uint32_t i = 0; i < 16; ++i) {
        const b2Rot heading{b2_pi / 2 + arc * (scatter(id, i) - 0.5F)};
        const float reach = effect.half_size.x * (0.4F + 0.7F * scatter(i, id + 1));
        const b2Vec2 at =
            effect.now.position + reach * (age * heading.GetXAxis() - b2Vec2{0, 0.3F * age * age});
        c.box({at, heading.GetAngle() + 3 * age}, {0.13F, 0.05F}, colour(rgb, 2.5F * (1 - age)));
    }
}

void paint_blast(const canvas& c, const entity& blast) {
    const float age = blast.progress;
    const float radius = blast.half_size.x * (0.2F + 0.6F * age);
    c.disc(blast.now.position, radius, colour(0xff7b4a, 0.8F * (1 - age)));
    c.disc(blast.now.position, 0.75F * radius, colour(0xffc46b, 1.2F * (1 - age)));
    c.disc(blast.now.position, 0.45F * radius, colour(0xfffbe8, 1.5F * (1 - age)));
    paint_pieces(c, blast, 0xffe08a, 2 * b2_pi);
}

} // namespace

void paint_entity(const canvas& c, const entity& thing, float alpha) {
    const pose at{thing.before.position + alpha * (thing.now.position - thing.before.position),
                  thing.before.angle + alpha * (thing.now.angle - thing.before.angle)};
    switch (thing.is) {
    case kind::land: return paint_land(c, thing);
    case kind::crate: return paint_crate(c, thing, at);
    case kind::balloon: return paint_balloon(c, at.position, thing.half_size.x);
    case kind::bomb: return paint_bomb(c, thing, at.position);
    case kind::blast: return paint_blast(c, thing);
    case kind::splinters: return paint_pieces(c, thing, 0xe3a45f, 2 * b2_pi);
    case kind::splash: return paint_pieces(c, thing, 0xd5e2ff, 1);
    }
}

} // namespace siege
