#pragma once

#include <SDL.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace samples {

struct sdl_deleter {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
    void operator()(SDL_Renderer* renderer) const { SDL_DestroyRenderer(renderer); }
    void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
    void operator()(SDL_Texture* texture) const { SDL_DestroyTexture(texture); }
};

template <class T>
using sdl_ptr = std::unique_ptr<T, sdl_deleter>;

/// Takes over what an SDL call made. If it made nothing, throws std::runtime_error with SDL's reason.
template <class T>
[[nodiscard]] sdl_ptr<T> checked(T* made, const char* what) {
    if (made == nullptr) throw std::runtime_error(std::string("cannot make ") + what + ": " + SDL_GetError());
    return sdl_ptr<T>(made);
}

/// Whether a window would be seen by anyone. SDL alone cannot tell: it falls back to an invisible driver.
[[nodiscard]] bool has_display();

/// Somewhere to draw through an SDL_Renderer. Failures throw std::runtime_error.
class screen {
public:
    /// A resizable window, in step with the display's refresh where the driver can do that.
    screen(const std::string& title, int width, int height);

    /// A picture in memory, drawn in software. It needs no display.
    screen(int width, int height);

    /// Null for a picture in memory.
    [[nodiscard]] SDL_Window* window() const { return window_.get(); }
    [[nodiscard]] SDL_Renderer* renderer() const { return renderer_.get(); }

    /// Shows what was drawn. Where that does not wait for the display, it sleeps a little instead, so that
    /// a loop around it never spins.
    void present();

    /// Saves what has been drawn since the last present().
    void save_png(const std::string& path) const;

private:
    struct video_closer {
        void operator()(const screen* /*owner*/) const { SDL_QuitSubSystem(SDL_INIT_VIDEO); }
    };

    std::unique_ptr<const screen, video_closer> video_;
    sdl_ptr<SDL_Window> window_;
    sdl_ptr<SDL_Surface> surface_;
    sdl_ptr<SDL_Renderer> renderer_;
    Uint64 presented_at_ = 0;
};

} // namespace samples
