#pragma once

#include <optional>
#include <string>

namespace rpg {

struct options {
    bool headless = false;
    bool watch = false;
    bool inspector = false;
    bool live = false;
    std::optional<int> frame;
    std::string screenshot;
    std::string save;
    std::string load;
    std::string trace;
    std::string source;
};

/// Gives nothing after printing the help. Throws if the arguments make no sense.
[[nodiscard]] std::optional<options> parse_options(int argc, const char* const* argv);

// Each gives the program's exit status.
[[nodiscard]] int play_headless(const options& chosen);
[[nodiscard]] int play_in_window(const options& chosen);

} // namespace rpg
