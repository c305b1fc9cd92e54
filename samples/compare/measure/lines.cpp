#include "lines.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace compare {

int lines_of_code(const std::string& source) {
    constexpr std::array left_out{"//", "#", "using ", "namespace ", "} // namespace"};
    std::istringstream text{source};
    int count = 0;
    for (std::string line; std::getline(text >> std::ws, line);)
        if (std::ranges::none_of(left_out, [&](const char* start) { return line.starts_with(start); }))
            ++count;
    return count;
}

} // namespace compare
