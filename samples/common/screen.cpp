#include <sample_common/screen.hpp>

#include <cstdlib>
#include <string_view>

namespace samples {

namespace {

bool start_video() {
    SDL_SetMainReady();
    return SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
}

} // namespace

bool has_display() {
#ifdef __linux__
    // Asked without these, SDL would take over the text console, and Wayland's library would complain.
    const auto is_set = [](const char* name) {
        const char* value = SDL_getenv(name);
        return value != nullptr && *value != '\0';
    };
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER")) return false;
#endif
    if (!start_video()) return false;
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    const bool visible = driver != "offscreen" && driver != "dummy" && driver != "evdev";
    // A display stays open for the window. An X server restarts when its last client leaves, and SDL would
    // take the refused connection for no display.
    if (visible)
        std::atexit(SDL_Quit);
    else
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return visible;
}

screen::screen(const std::string& title, int width, int height) {
    if (!start_video()) throw std::runtime_error(std::string("cannot open the display: ") + SDL_GetError());
    video_.reset(this);
    window_ = checked(SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                       height, SDL_WINDOW_RESIZABLE),
                      "a window");
    renderer_ = checked(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC), "a renderer");
}

screen::screen(int width, int height)
    : surface_(checked(SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888),
                       "a picture")),
      renderer_(checked(SDL_CreateSoftwareRenderer(surface_.get()), "a software renderer")) {}

void screen::present() {
    SDL_RenderPresent(renderer_.get());
    constexpr Uint64 shortest_ms = 4;
    const Uint64 passed = SDL_GetTicks64() - presented_at_;
    if (window_ && passed < shortest_ms) SDL_Delay(static_cast<Uint32>(shortest_ms - passed));
    presented_at_ = SDL_GetTicks64();
}

} // namespace samples
