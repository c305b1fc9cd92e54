#pragma once

#include <coframe/frame_timer.hpp>

#include <chrono>
#include <functional>
#include <stdexcept>

/// A clock that a test sets by hand. It must outlive the timers that read it.
struct fake_clock {
    std::chrono::nanoseconds now{};
    bool broken = false;

    [[nodiscard]] std::function<std::chrono::nanoseconds()> reader() {
        return [this] {
            if (broken) throw std::runtime_error("the clock is broken");
            return now;
        };
    }

    [[nodiscard]] coframe::frame_timer started_timer(coframe::timer_options options = {}) {
        options.clock = reader();
        coframe::frame_timer timer{options};
        timer.start();
        return timer;
    }
};
