// The host's loop.

#include "stage.hpp"

#include <coframe/detail/scheduler/validate.hpp>

#include <cctype>
#include <functional>
#include <stdexcept>

namespace property::stage {

int current_error() {
    try {
        throw;
    } catch (const mishap& error) {
        return error.serial;
    } catch (const std::logic_error&) {
        return refused;
    }
}

world::world(options chosen) {
    scheduler_ = owned_.get();
    coframe::detail::use_lane(*scheduler_, chosen.lane);
    completions_.resize(chosen.completions ? pair_count : 0);
    setters_.resize(completions_.size());
    for (std::size_t i = 0; i < scope_count; ++i) act({op::renew_scope, i, first_parents[i]}, {});
    for (std::size_t i = 0; i < pair_count; ++i)
        for (const op what : {op::renew_event, op::subscribe}) act({what, i, i}, {});
    for (std::size_t i = 0; i < bell_count; ++i) act({op::renew_bell, i}, {});
    for (std::size_t i = 0; i < completions_.size(); ++i) act({op::renew_completion, i}, {});
}

void world::play(const program& code) {
    for (const node& step : code.steps) host(step);
    finish();
}

void world::validate() const {
    if (scheduler_) coframe::detail::validate(*scheduler_);
}

void world::host(const node& step) {
    const auto advance = [&](auto call) {
        try {
            std::invoke(call, *scheduler_);
        } catch (const coframe::script_error& error) {
            for (const coframe::script_failure& failure : error.failures()) tell("thrown", failure);
        }
        validate();
    };
    if (step.what == op::tick) {
        for (std::size_t i = 0; i <= step.a; ++i) {
            note("tick", {}, step.line, static_cast<std::int64_t>(scheduler_->frame()) + 1);
            advance(&coframe::scheduler::tick);
        }
    } else if (step.what == op::advance) {
        note("tick", {}, step.line, static_cast<std::int64_t>(scheduler_->frame()) + 1);
        advance([&](coframe::scheduler& scripts) {
            scripts.advance(std::chrono::microseconds{at(host_steps, step.a)});
        });
    } else if (step.what == op::flush) {
        advance(&coframe::scheduler::flush);
    } else if (step.what == op::handler) {
        has_handler_ = !has_handler_;
        if (has_handler_)
            scheduler_->on_error(
                [this](const coframe::script_failure& failure) { tell("handled", failure); });
        else
            scheduler_->on_error({});
    } else if (step.what == op::observe) {
        scheduler_->observe(&observer_);
    } else {
        act(step, {});
    }
    look(step, {});
}

void world::tell(std::string_view how, const coframe::script_failure& failure) {
    try {
        std::rethrow_exception(failure.error);
    } catch (...) {
        note(how, {}, std::isdigit(failure.name.at(0)) != 0 ? std::stoi(failure.name) : unnamed,
             current_error());
    }
}

void world::finish() {
    if (!has_handler_) host(node{op::handler});
    note("end", {}, 0);
    owned_.reset();
    scheduler_ = nullptr;
    observer_.expect_all_ended();
    for (std::size_t i = 0; i < scripts_.size(); ++i) {
        if (!scripts_[i].has_handle) continue;
        note("state", {}, static_cast<int>(i), static_cast<int>(scripts_[i].handle.state()));
        if (const int* result = scripts_[i].handle.result()) note("result", {}, static_cast<int>(i), *result);
    }
}

} // namespace property::stage
