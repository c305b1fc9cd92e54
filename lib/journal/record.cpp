#include "record.hpp"

#include <algorithm>
#include <cmath>

namespace coframe::detail {

frame_time time_near(double count) noexcept {
    const frame_time size =
        frame_time::from_frames(std::min(std::abs(count), static_cast<double>(most_saved_frames)));
    return count < 0 ? frame_time{} - size : size;
}

void step_record::convert_to(frame_rate new_rate) noexcept {
    if (new_rate == rate) return;
    const double ratio = static_cast<double>(new_rate.numerator()) * rate.denominator() /
                         (static_cast<double>(new_rate.denominator()) * rate.numerator());
    const auto convert = [&](frame_time& time) { time = time_near(time.in_frames() * ratio); };
    rate = new_rate;

    // A negative credit is a rounding error that is too small to matter, and must stay so.
    if (credit.frames < 0) credit = {};
    convert(credit);
    if (!progress) return;
    convert(progress->left);
    if (!progress->total) return;
    convert(*progress->total);
    // The same error makes a little more be left than the whole length.
    if ((*progress->total - progress->left).frames < 0) progress->left = *progress->total;
}

} // namespace coframe::detail
