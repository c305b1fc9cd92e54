#pragma once

#include "net/enet_link.hpp"
#include "net/simulated_link.hpp"

#include <optional>

namespace duel {

struct options {
    bool headless = false;
    bool inspector = false;
    bool bot = false;
    std::optional<endpoint> host = {};
    std::optional<endpoint> join = {};
    link_quality quality = {};
    std::uint32_t seed = 1;
    std::size_t fault = 0;
    std::optional<std::string> screenshot = {};
    std::size_t frame = 0; ///< That of the screenshot.
    std::optional<std::string> film = {};
    std::optional<std::string> record = {};
    std::optional<std::string> replay = {};

    [[nodiscard]] bool is_remote() const { return host || join; }
};

/// Empty after printing the help. Throws an exception that names the mistake in a bad command line.
[[nodiscard]] std::optional<options> read_options(int argc, const char* const* argv);

} // namespace duel
