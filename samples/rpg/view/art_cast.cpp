#include "art.hpp"

namespace rpg {

namespace {

using body = std::array<std::string_view, 14>;
using legs = std::array<std::string_view, 2>;

// h hair, i its shine, H its shadow, s skin, r cheek, e eye, a scarf, c coat, C its shadow, b boots
constexpr body from_the_front{
    "...hhhhhh...", //
    "..hhiihhhh..", //
    ".hhiihhhhhh.", //
    ".hhhhhhhhhh.", //
    ".hHsHHHssHh.", //
    ".HssessessH.", //
    ".HssessessH.", //
    "..srssssrs..", //
    "...aaaaaa...", //
    "..caaaaaac..", //
    ".cccccaaccC.", //
    ".sCcccacCCs.", //
    "..CccccccC..", //
    "..CCCCCCCC..",
};
constexpr body from_behind{
    "...hhhhhh...", //
    "..hhiihhhh..", //
    ".hhiihhhhhh.", //
    ".hhhhhhhhhh.", //
    ".hhhhhhhhhH.", //
    ".HhhhhhhhHH.", //
    ".HHhHhhHhHH.", //
    "..HHHHHHHH..", //
    "...aaaaaa...", //
    "..caaaaaac..", //
    ".cccccccccC.", //
    ".sCcccccCCs.", //
    "..CccccccC..", //
    "..CCCCCCCC..",
};
constexpr body from_the_side{
    "...hhhhhh...", //
    "..hhiihhhh..", //
    ".hhiihhhhhh.", //
    ".hhhhhhhhhh.", //
    ".hhhhHHsHsH.", //
    ".HhhHsssess.", //
    ".HHhHsssess.", //
    "..HHHssrss..", //
    "...aaaaaa...", //
    ".aaaaaaaac..", //
    ".a.ccCCccc..", //
    "...ccCsscc..", //
    "..CccccccC..", //
    "..CCCCCCCC..",
};
constexpr std::array strides{legs{"...bb..bb...", "...bb..bb..."}, legs{"..bbb..bb...", "..bb........"},
                             legs{"...bb..bbb..", "........bb.."}};

struct outfit {
    color hair, skin, scarf, coat;
};
constexpr std::array<outfit, cast_size> outfits{{
    {0xc8562f, 0xffd3a8, 0xffc857, 0x3f8fb5},
    {0xd9d9e6, 0xf0c29c, 0xf2e3c2, 0x8b55a8},
    {0x4a2f2a, 0xc98d62, 0xd9484f, 0xf2ead8},
    {0x9a9aa3, 0xe8b48a, 0xcfcfd6, 0x4f8a55},
}};

void add_headwear(image& art, std::size_t who) {
    constexpr ramp linen{0xb9b4c9, 0xd9d9e6, 0xf2f2f7, white};
    constexpr ramp straw{0x9c7433, 0xc49a45, 0xe3bf62, 0xf5dc8c};
    if (who == elder) art.ball(5, 2, 6, 5, linen);
    if (who == baker) {
        art.ball(2, 1, 12, 6, linen);
        art.box(4, 6, 8, 2, linen[1]);
    }
    if (who == fisher) {
        art.ball(4, 3, 8, 7, straw);
        art.box(1, 7, 14, 2, straw[1]);
    }
}

image draw_person(std::size_t who, const body& figure, const legs& feet) {
    const outfit& look = outfits.at(who);
    const std::array paints{look.hair,
                            mix(look.hair, white, 0.35F),
                            mix(look.hair, ink, 0.3F),
                            look.skin,
                            mix(look.skin, 0xe0484f, 0.35F),
                            ink,
                            look.scarf,
                            look.coat,
                            mix(look.coat, ink, 0.3F),
                            color{0x5a3a2e}};
    image art(16, 22);
    art.stamp(2, 5, figure, "hiHsreacCb", paints);
    art.stamp(2, 19, feet, "hiHsreacCb", paints);
    add_headwear(art, who);
    art.outline();
    return art;
}

image draw_moth(bool wings_up, bool furious) {
    const ramp wing =
        furious ? ramp{0x5e1a3a, 0x9c2848, 0xd9484f, 0xff8a66} : ramp{0x3d2a6b, 0x62449c, 0x8e6bc9, 0xbfa0ec};
    constexpr ramp fur{0x8f7f9c, 0xc4b5c4, 0xeadfd8, paper};
    constexpr ramp belly{0xb5562a, 0xe88a33, amber, 0xfff0a8};
    const int lift = wings_up ? 0 : 3;
    image art(52, 40);
    art.ball(8, 20, 16, 15 - (lift / 2), wing);
    art.spike(11, 38 - lift, 3, -8, wing[1], wing[0]);
    art.oval(12, 25, 6, 6, wing[0]);
    art.oval(13, 26, 4, 4, 0x7fe3d8);
    art.oval(1, 4 + lift, 23, 19 - lift, fur[1]);
    art.ball(2, 5 + lift, 23, 18 - lift, wing);
    art.oval(6, 9 + lift, 10, 9, wing[0]);
    art.oval(7, 10 + lift, 8, 7, amber);
    art.oval(9, 12 + lift, 4, 3, ink);
    art.ball(22, 20, 8, 15, belly);
    for (const int stripe : {25, 28, 31}) art.box(23, stripe, 3, 1, belly[0]);
    art.ball(19, 14, 14, 10, fur);
    art.ball(21, 8, 10, 9, fur);
    art.box(22, 11, 3, 3, furious ? 0xd9283f : ink);
    art.dot(22, 11, white);
    constexpr std::array<std::string_view, 8> crown{"ff......", ".fff....", "..ff....", "...f...g",
                                                    "....fg.g", ".....ggg", ".....ggg"};
    art.stamp(18, 2, crown, "fg", std::array{fur[2], amber});
    art.mirror_left_half();
    art.outline();
    return art;
}

image draw_gloom(const ramp& shades) {
    image art(20, 17);
    art.ball(3, 3, 14, 13, shades);
    art.ball(1, 7, 18, 9, shades);
    art.ball(3, 3, 14, 11, shades);
    art.spike(11, 1, 2, 3, shades[2], shades[1]);
    constexpr std::array<std::string_view, 5> face{"ww..ww", "ew..ew", "ew..ew", "......", "..ee.."};
    art.stamp(5, 7, face, "we", std::array{paper, ink});
    art.outline();
    return art;
}

} // namespace

const image& person_art(std::size_t who, tile facing, int stride) {
    static const std::vector<image> all = [] {
        std::vector<image> made;
        for (std::size_t each = 0; each < cast_size; ++each)
            for (const body& figure : {from_the_front, from_behind, from_the_side})
                for (const legs& feet : strides) made.push_back(draw_person(each, figure, feet));
        return made;
    }();
    std::size_t side = facing.y < 0 ? 1 : 0;
    if (facing.x != 0) side = 2;
    return all.at((((who * 3) + side) * strides.size()) + static_cast<std::size_t>(stride));
}

const image& moth_art(bool wings_up, bool furious) {
    static const std::array all{draw_moth(false, false), draw_moth(true, false), draw_moth(false, true),
                                draw_moth(true, true)};
    return all.at((furious ? 2U : 0U) + (wings_up ? 1U : 0U));
}

const image& gloom_art(std::size_t who) {
    static const image blue = draw_gloom({0x232a66, 0x3547a3, 0x5373d1, 0x9bb8f5});
    static const image green = draw_gloom({0x17454a, 0x22706b, 0x3aa38a, 0x8fe3b8});
    return who == upper_gloom ? blue : green;
}

} // namespace rpg
