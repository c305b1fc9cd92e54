#include "view.hpp"

#include "paint.hpp"

#include <sample_common/screen.hpp>
#include <sample_inspector/inspector.hpp>

#include <chrono>
#include <utility>

namespace siege {
namespace {

constexpr int width = 1280;
constexpr int height = 720;

void draw(const game& g, const samples::screen& target, samples::inspector& inspector) {
    SDL_SetRenderDrawColor(target.renderer(), 16, 14, 32, 255);
    SDL_RenderClear(target.renderer());
    inspector.draw(g.stage.scripts, {{"cannon", &g.gun.ready}}, [&] { paint(g); });
}

/// False when it is time to quit.
bool read_input(game& g, samples::inspector& inspector) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) return false;
        if (inspector.handle(event) || event.type != SDL_KEYDOWN) continue;
        switch (event.key.keysym.sym) {
        case SDLK_UP: g.orders.notify(order::raise); break;
        case SDLK_DOWN: g.orders.notify(order::lower); break;
        case SDLK_RIGHT: g.orders.notify(order::stronger); break;
        case SDLK_LEFT: g.orders.notify(order::weaker); break;
        case SDLK_SPACE: g.orders.notify(order::fire); break;
        case SDLK_ESCAPE:
            if (event.key.repeat == 0) return false;
        }
    }
    return true;
}

} // namespace

void play_in_window(game& g, bool with_inspector, std::optional<std::uint64_t> last_frame) {
    samples::screen window{"coframe: siege", width, height};
    samples::inspector inspector{window};
    inspector.set_open(with_inspector);

    auto before = std::chrono::steady_clock::now();
    while (read_input(g, inspector) && g.stage.scripts.frame() < last_frame.value_or(UINT64_MAX)) {
        const auto now = std::chrono::steady_clock::now();
        const auto dt = now - std::exchange(before, now);
        g.stage.update(inspector.game_time(dt, world::frames_per_second));
        draw(g, window, inspector);
        window.present();
    }
}

void save_picture(const game& g, bool with_inspector, const std::string& path) {
    const samples::screen picture{width, height};
    samples::inspector inspector{picture};
    inspector.set_open(with_inspector);
    draw(g, picture, inspector);
    picture.save_png(path);
}

} // namespace siege
