#include "timeline.hpp"

#include <coframe/detail/errors.hpp>

#include <utility>

namespace coframe::detail {

void timeline::bring_closer(list<strand>& due) noexcept {
    if ((now & (page() - 1)) == 0) {
        near_end_ = now + 2 * page();
        approaching_.splice(far_list(now + page()));
        share_per_tick_ = std::exchange(filed_[far_index(now + page())], 0) / page() + 1;
    }
    for (std::size_t i = 0; i < share_per_tick_ && !approaching_.empty(); ++i)
        due.push_back(*approaching_.front());
}

strand* timeline::any_sleeper() noexcept {
    if (!approaching_.empty()) return approaching_.front();
    const std::size_t count = near_count() + page();
    for (std::size_t tried = 0; tried < count; ++tried, last_found_ = (last_found_ + 1) % count)
        if (strand* sleeper = lists_[last_found_].front()) return sleeper;
    return nullptr;
}

void timeline::widen() noexcept {
    constexpr std::size_t wide_page = std::size_t{1} << wide_page_bits;
    // The small wheel is only slower, so this is no reason to fail a script.
    if (exception_from([&] {
            wide_lists_ = pooled_array<list<strand>>{(2 * lanes + 1) * wide_page};
            wide_filed_ = pooled_array<std::size_t>{wide_page};
        }))
        return;

    lists_ = wide_lists_.begin();
    filed_ = wide_filed_.begin();
    page_bits_ = wide_page_bits;
    near_mask_ = 2 * wide_page - 1;
    near_end_ = (now / wide_page + 2) * wide_page;
    list<strand>& soonest = *near_lists(now + 1);
    soonest.splice(approaching_);
    for (list<strand>& sleepers : small_lists_) soonest.splice(sleepers);
}

} // namespace coframe::detail
