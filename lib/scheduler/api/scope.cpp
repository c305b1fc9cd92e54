#include "../run/scope_time.hpp"
#include "../run/skips.hpp"
#include "../run/teardown.hpp"

#include <coframe/detail/scheduler/countdown.hpp>
#include <coframe/detail/support/floats.hpp>
#include <coframe/scope.hpp>

#include <utility>

namespace coframe::detail {
namespace {

constexpr std::size_t deepest_scope = 1000;

class pause_claim final : public counted {
public:
    explicit pause_claim(ref<scope_state> paused) noexcept : paused_(std::move(paused)) {
        if (paused_->holds++ == 0) refresh(*paused_);
    }
    ~pause_claim() override {
        require_same_side_or_abort(this, "a hold");
        if (--paused_->holds == 0) refresh(*paused_);
    }

private:
    ref<scope_state> paused_;
};

class scale_claim final : public counted, speed_scales::factor {
public:
    scale_claim(ref<scope_state> scaled, double by) noexcept : scaled_(std::move(scaled)) {
        value = by;
        scaled_->scales.add(*this);
        refresh(*scaled_);
    }
    ~scale_claim() override {
        require_same_side_or_abort(this, "a hold");
        scaled_->scales.remove(*this);
        refresh(*scaled_);
    }

private:
    ref<scope_state> scaled_;
};

bool is_valid_speed(double speed) noexcept {
    return !is_nan(speed) && speed >= 0 && speed <= 1000;
}

/// For calls that cannot throw. Null if there is nothing to do.
engine* engine_to_change(const ref<scope_state>& home) noexcept {
    require_same_side_or_abort(home.get(), "a scope");
    return home && home->runtime ? &enter(*home) : nullptr;
}

bool is_open(const scope_state* home) noexcept {
    return home && !home->closed;
}

} // namespace

ref<scope_state> home_of(const strand& runner) noexcept {
    return ref<scope_state>{&scope_of(runner)};
}

scope spawner::make_scope(std::string_view name) const {
    require_same_side(home_);
    if (!is_open(home_.get())) return scope{ref<scope_state>{}};
    if (home_->depth == deepest_scope) past_limit("scopes are nested more than 1,000 deep");
    return scope{ref<scope_state>{new scope_state{*home_, name, ++enter(*home_).made.scopes}}};
}

} // namespace coframe::detail

namespace coframe {

scope& scope::operator=(scope&& other) noexcept {
    // This object has its new value before the old scripts' destructors can look at it.
    scope old{std::move(other)};
    std::swap(home_, old.home_);
    was_made_ = was_made_ || old.was_made_;
    return *this;
}

scope::~scope() {
    if (detail::engine* core = detail::engine_to_change(home_)) detail::close(*core, *home_);
}

void scope::cancel() const noexcept {
    if (detail::engine* core = detail::engine_to_change(home_)) detail::cancel_all(*core, *home_);
}

std::size_t scope::size() const noexcept {
    return home_ ? home_->size : 0;
}

hold scope::pause() const {
    detail::require_same_side(home_);
    return home_ ? hold{detail::ref<detail::counted>{new detail::pause_claim{home_}}} : hold{};
}

void scope::set_speed(double speed) const {
    detail::require_same_side(home_);
    if (!detail::is_valid_speed(speed)) detail::bad_value("a scope's speed must be from 0 to 1000");
    if (!home_) return;
    home_->speed = speed;
    refresh(*home_);
}

hold scope::scale(double factor) const {
    detail::require_same_side(home_);
    if (!detail::is_valid_speed(factor)) detail::bad_value("a scope's scale must be from 0 to 1000");
    return home_ ? hold{detail::ref<detail::counted>{new detail::scale_claim{home_, factor}}} : hold{};
}

double scope::effective_speed() const noexcept {
    if (!home_) return 1;
    return home_->is_paused ? 0 : home_->pace();
}

std::chrono::nanoseconds scope::time() const noexcept {
    return home_ ? detail::duration_of(home_->now(), home_->rate) : std::chrono::nanoseconds{};
}

bool scope::is_paused() const noexcept {
    return home_ && home_->holds != 0;
}

double scope::speed() const noexcept {
    return home_ ? home_->speed : 1;
}

skip_result scope::skip(length limit) const {
    detail::require_same_side(home_);
    if (detail::is_open(home_.get())) return detail::skip(detail::enter(*home_), *home_, limit);
    static_cast<void>(detail::measure(limit, 1)); // NaN is refused here too
    return skip_result::done;
}

} // namespace coframe
