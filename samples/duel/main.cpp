#include "film.hpp"
#include "headless.hpp"
#include "view/window.hpp"

#include <sample_common/screen.hpp>

#include <cstdio>

int main(int argc, char** argv) try {
    const std::optional<duel::options> chosen = duel::read_options(argc, argv);
    if (!chosen) return 0;
    const bool is_headless = chosen->headless || !samples::has_display();
    if (chosen->film)
        duel::save_film(*chosen->film);
    else if (chosen->screenshot)
        duel::save_picture(*chosen);
    else if (chosen->replay && is_headless)
        duel::print_replay(*chosen->replay);
    else if (chosen->replay)
        duel::show_replay(*chosen);
    else if (is_headless)
        return duel::play_headless(*chosen) ? 0 : 1;
    else if (chosen->is_remote())
        duel::play_remote(*chosen);
    else
        duel::play_local(*chosen);
    return 0;
} catch (const std::exception& error) {
    std::fflush(stdout);
    std::fprintf(stderr, "duel: %s\n", error.what());
    return 1;
}
