#include "record.hpp"

#include <algorithm>
#include <cmath>

namespace coframe::detail {

frame_time time_near(double count) noexcept {
    const frame_time size =
        frame_time::from_frames(std::min(std::abs(count), static_cast<double>(most_saved_frames)));
    return count < 0 ? frame_time{} - size : size;
}

frame_time time_at(frame_time time, frame_rate from, frame_rate to) noexcept {
    if (from == to) return time;
    const double ratio = static_cast<double>(to.numerator()) * from.denominator() /
                         (static_cast<double>(to.denominator()) * from.numerator());
    return time_near(time.in_frames() * ratio);
}

void step_record::drop_work() noexcept {
    resumes = resumption::restarts;
    progress.reset();
    inner.reset();
    if (asset && asset->what() == step_asset::sort::scope) asset = {};
    if (!asset) asset_state.reset();
}

void step_record::convert_to(frame_rate new_rate) noexcept {
    if (new_rate == rate) return;
    const auto convert = [from = rate, new_rate](frame_time& time) { time = time_at(time, from, new_rate); };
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
