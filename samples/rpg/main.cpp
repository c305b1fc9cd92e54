#include "options.hpp"

#include <sample_common/screen.hpp>

#include <iostream>

int main(int argc, char** argv) {
    try {
        const auto chosen = rpg::parse_options(argc, argv);
        if (!chosen) return 0;
        if (!chosen->headless) {
            if (samples::has_display()) return rpg::play_in_window(*chosen);
            std::cerr << "rpg: there is no display, so here is the recorded game\n";
        }
        return rpg::play_headless(*chosen);
    } catch (const std::exception& error) {
        std::cerr << "rpg: " << error.what() << '\n';
        return 1;
    }
}
