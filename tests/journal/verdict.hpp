#pragma once

#include <cstdint>
#include <string>

namespace whole_games {

/// What came of trying the saves of one generated game.
struct verdict {
    std::string fault;        // empty if all is well
    std::uint64_t saves = 0;  // that were loaded and checked
    std::uint64_t alarms = 0; // loads with a problem, and scripts that were refused
};

} // namespace whole_games
