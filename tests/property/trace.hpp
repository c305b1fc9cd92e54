#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace property {

/// One thing that the user's code saw.
struct entry {
    std::string_view what;
    int script = -1; ///< Numbered from 0 in spawn order; -1 is the host.
    int line = 0;
    std::int64_t value = 0;

    friend bool operator==(const entry&, const entry&) = default;
};

using trace = std::vector<entry>;

/// The error of taking a completion's value a second time. Other errors are numbered from 1.
constexpr int taken_twice = -1;

/// Time is counted in millionths of a frame.
constexpr std::int64_t one_frame = 1'000'000;

/// Folds the results of a combinator into one number that depends on their order.
constexpr int fold(int so_far, int next) {
    return (so_far * 31 + next) % 1'000'003;
}

} // namespace property
