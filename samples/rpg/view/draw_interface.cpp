#include "art.hpp"
#include "font.hpp"
#include "view.hpp"

#include <algorithm>

namespace rpg {

namespace {

constexpr color dim = 0xa9a3c7;
constexpr std::string_view skip_hint = "X: skip";
constexpr float middle = screen_size.x / 2;

void draw_status(painter& paint, const world& seen) {
    draw_panel(paint, {4, 4}, {152, 17});
    paint.picture(icon_art(icon::heart), {8, 9});
    draw_health(paint, seen.fighters[wren], {19, 10}, 34);
    paint.text(std::to_string(seen.fighters[wren].shown_hp), {56, 9});
    const auto count = [&](icon what, int amount, float x) {
        paint.figure(icon_art(what), {x + 0.5F, 16});
        paint.text(std::to_string(amount), {x + 7, 9});
    };
    count(icon::bun, seen.buns, 78);
    count(icon::charm, seen.charms, 102);
    count(icon::coin, seen.shown_gold, 126);
}

void draw_speech(painter& paint, const speech& line, const stage& props) {
    draw_panel(paint, {12, 140}, {296, 35});
    if (!line.speaker.empty()) {
        draw_panel(paint, {18, 128}, {real(text_width(line.speaker) + 11), 15});
        paint.text(line.speaker, {24, 132}, amber);
    }
    std::size_t letters = line.seen().size();
    vec2 corner{22, 148};
    for (const std::string_view row : wrap(line.text, 272)) {
        paint.text(row.substr(0, letters), corner);
        letters -= std::min(letters, row.size());
        corner.y += line_height;
    }
    if (line.typed >= 1 && props.choice == nullptr)
        paint.picture(icon_art(icon::arrow), {296, 165 + swing(props.ambience, 12)});
}

vec2 size_of(const menu& list) {
    int widest = 0;
    for (const std::string& item : list.items) widest = std::max(widest, text_width(item));
    return {real(widest + 24), real((static_cast<int>(list.items.size()) * line_height) + 8)};
}

void draw_menu(painter& paint, const menu& list, vec2 corner, float nudge) {
    draw_panel(paint, corner, size_of(list));
    for (std::size_t item = 0; item < list.items.size(); ++item) {
        const vec2 at = corner + vec2{15, 6 + (static_cast<float>(item) * line_height)};
        paint.text(list.items[item], at, item == list.cursor ? paper : dim);
        if (item == list.cursor) paint.picture(icon_art(icon::pointer), at + vec2{nudge - 9, 0});
    }
}

void draw_choice(painter& paint, const menu& list, const stage& props) {
    const vec2 size = size_of(list);
    draw_menu(paint, list, props.line != nullptr ? vec2{302, 143} - size : vec2{4, 176 - size.y},
              swing(props.ambience, 12));
    if (list.cursor < list.hints.size()) {
        draw_panel(paint, {size.x + 7, 157}, {309 - size.x, 19});
        paint.text(list.hints[list.cursor], {size.x + 15, 163}, dim);
    }
}

void draw_card(painter& paint, const card& title, float ambience) {
    for (int band = 1; band <= 12; ++band) paint.box({}, {screen_size.x, real(band * 5)}, ink, 0.12F);
    paint.caption(title.heading, {middle, 8}, amber, 3);
    paint.box({0, 134}, {screen_size.x, 46}, ink, 0.7F);
    paint.caption(title.prompt, {middle, 143}, mix(amber, paper, 0.5F + (0.5F * swing(ambience, 6))));
    paint.caption(title.line, {middle, 161}, dim);
}

void draw_spinner(painter& paint, float turn, vec2 centre) {
    constexpr int sparks = 8;
    for (int spark = 1; spark <= sparks; ++spark) {
        const float tail = real(spark) / sparks;
        const float angle = turn + (0.7F * tail);
        const vec2 at = centre + vec2{swing(angle, 1), -swing(angle + 0.25F, 1)} * 13;
        paint.box(at - vec2{1, 1}, {2, 2}, amber, tail);
    }
    paint.glow({centre, 20, 0x4d2c0c});
    paint.figure(icon_art(icon::flame), centre + vec2{0, 5}, {.flipped = swing(turn, 3) > 0});
}

void draw_pause(painter& paint, const menu& list, const spinner* flourish) {
    const float drop = (list.opened - 1) * 140;
    paint.box({}, screen_size, ink, 0.65F * std::min(list.opened, 1.0F));
    paint.caption("Paused", {middle, 62 + drop}, amber, 2);
    const float turn = flourish != nullptr ? flourish->turn : 0;
    draw_spinner(paint, turn, {middle, 40 + drop});
    draw_menu(paint, list, {middle - std::floor(size_of(list).x / 2), 86 + drop}, swing(turn, 2));
    paint.caption("F5: save    F9: load    F1: look inside the scripts", {middle, 160 - drop}, dim);
}

void draw_notice(painter& paint, const notice& message) {
    std::vector<std::string_view> rows = wrap(message.text, 290);
    rows.resize(std::clamp<std::size_t>(rows.size(), 1, 5));
    const vec2 size{real((rows.size() > 1 ? 298 : text_width(rows[0])) + 14),
                    real((static_cast<int>(rows.size()) * line_height) + 6)};
    vec2 corner{316 - size.x, ((size.y + 4) * message.opened) - size.y};
    draw_panel(paint, corner, size);
    for (const std::string_view row : rows) {
        paint.text(row, corner + vec2{7, 5});
        corner.y += line_height;
    }
}

} // namespace

void draw_panel(painter& paint, vec2 corner, vec2 size) {
    const auto rounded = [&](float inset, color fill) {
        paint.box(corner + vec2{inset + 1, inset}, size - vec2{(2 * inset) + 2, 2 * inset}, fill);
        paint.box(corner + vec2{inset, inset + 1}, size - vec2{2 * inset, (2 * inset) + 2}, fill);
    };
    rounded(0, ink);
    rounded(1, 0xb8935c);
    rounded(2, 0x272145);
}

void draw_health(painter& paint, const fighter& whose, vec2 corner, float width) {
    const auto length = [&](int hp) {
        return (width - 2) * std::clamp(real(hp) / real(std::max(whose.max_hp, 1)), 0.0F, 1.0F);
    };
    paint.box(corner, {width, 5}, 0x0f0b1a);
    paint.box(corner + vec2{1, 1}, {length(whose.shown_hp), 3}, paper);
    paint.box(corner + vec2{1, 1}, {length(std::min(whose.hp, whose.shown_hp)), 3},
              whose.hp * 3 > whose.max_hp ? 0x6fcf6a : 0xe0484f);
}

void draw_live_status(painter& paint, const live_status& status) {
    constexpr float size = 2.0F / 3; // a compiler has much to say
    std::vector<std::string_view> rows = wrap(status.text, 440);
    rows.resize(std::min<std::size_t>(rows.size(), 8));
    const float width = real(rows.size() > 1 ? 446 : text_width(rows[0])) * size;
    const float height = real(static_cast<int>(rows.size()) * line_height) * size;
    vec2 corner{4, 24};
    paint.box(corner, {width + 8, height + 5}, status.is_error ? 0x7a1f2b : 0x1f4d3a, 0.95F);
    for (const std::string_view row : rows) {
        paint.text(row, corner + vec2{4, 3}, paper, size);
        corner.y += line_height * size;
    }
}

void draw_interface(painter& paint, const world& seen, const stage& props) {
    if (props.cinema) {
        draw_panel(paint, {4, 4}, {real(text_width(skip_hint) + 14), 17});
        paint.text(skip_hint, {11, 9}, dim);
    } else if (props.title == nullptr) {
        draw_status(paint, seen);
    }
    if (props.title != nullptr && props.pause_menu == nullptr) draw_card(paint, *props.title, props.ambience);
    paint.box({}, screen_size, 0x0b0814, seen.curtain);
    const bool paused = props.pause_menu != nullptr;
    if (props.line != nullptr && !paused) draw_speech(paint, *props.line, props);
    if (props.choice != nullptr && !paused) draw_choice(paint, *props.choice, props);
    if (props.loading != nullptr && !paused) {
        draw_spinner(paint, props.loading->turn, {middle, 80});
        paint.caption("Down into the Hollow...", {middle, 104}, dim);
    }
    if (paused) draw_pause(paint, *props.pause_menu, props.pause_spinner);
    if (props.message != nullptr) draw_notice(paint, *props.message);
}

} // namespace rpg
