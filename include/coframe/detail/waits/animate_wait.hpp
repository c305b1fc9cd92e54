#pragma once

#include <coframe/detail/waits/animation.hpp>
#include <coframe/ease.hpp>
#include <coframe/length.hpp>
#include <coframe/task.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace coframe::detail {

using easing_function = float (*)(float);

template <class Step, class Easing>
class animate_wait final : public animation {
public:
    animate_wait(length time, Step step, Easing curve)
        : animation(time), step_(std::move(step)), curve_(std::move(curve)) {
        call = polled_directly<animate_wait>::poll_one;
    }

    bool goes_on() {
        return poll_with([&](float share) { show(share); }) != verdict::resume;
    }

private:
    void show_start() override { step_(0.0F); }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::animate; }

    void show(float share) override {
        note_shown(share);
        step_(static_cast<float>(curve_(share)));
    }

    void show_end() override { step_(1.0F); }

    Step step_;
    Easing curve_;
};

} // namespace coframe::detail
