#include "failure_log.hpp"

#include <coframe/detail/support/errors.hpp>

#include <cstdio>
#include <utility>

namespace coframe::detail {
namespace {

void print(const script_failure& failure) noexcept {
    if (exception_from([&] { std::fprintf(stderr, "coframe: %s\n", to_string(failure).c_str()); }))
        std::fprintf(stderr, "coframe: script '%s' failed, and memory ran out\n", failure.name.c_str());
}

} // namespace

script_failure failure_of(std::string_view name, std::uint64_t frame, std::exception_ptr error,
                          const failure_trail* trail) noexcept {
    script_failure failure{{}, frame, std::move(error), {}};
    exception_from([&] {
        failure.name = name;
        if (trail && trail->is_of(failure.error)) failure.stack = trail->stack();
    });
    return failure;
}

failure_log::untold_failure::untold_failure(script_failure failure) noexcept
    : error_(std::exchange(failure.error, nullptr)), rest_(std::move(failure)) {}

script_failure failure_log::untold_failure::copy() const {
    return untold_failure{*this}.take();
}

script_failure failure_log::untold_failure::take() noexcept {
    rest_.error = error_.get();
    return std::move(rest_);
}

failure_log::~failure_log() {
    for (untold_failure& failure : untold_) print(failure.take());
    if (unlisted_) print(unlisted_->take());
}

void failure_log::set_handler(handler tell) {
    gather();
    handler_ = ref<parcel<handler>>{tell ? new parcel<handler>{std::move(tell)} : nullptr};
    if (handler_)
        for (untold_failure& failure : std::exchange(untold_, {})) deliver(failure.take());
}

void failure_log::report(std::string_view name, std::uint64_t frame, std::exception_ptr error,
                         const failure_trail* trail) noexcept {
    deliver(failure_of(name, frame, std::move(error), trail));
}

void failure_log::set_abandoned_handler(handler tell) {
    abandoned_handler_ = ref<parcel<handler>>{tell ? new parcel<handler>{std::move(tell)} : nullptr};
}

void failure_log::report_abandoned(std::string_view name, std::uint64_t frame,
                                   const failure_trail* trail) noexcept {
    const ref<parcel<handler>> tell = abandoned_handler_;
    if (!tell) return;
    script_failure abandoned = failure_of(name, frame, nullptr, trail);
    abandoned.error = exception_from([&] { tell->value(abandoned); });
    if (abandoned.error) deliver(std::move(abandoned));
}

void failure_log::deliver(script_failure failure) noexcept {
    // The copy keeps a handler alive that replaces itself.
    if (const ref<parcel<handler>> tell = handler_) {
        const std::exception_ptr thrown = exception_from([&] { tell->value(failure); });
        if (!thrown) return;
        failure.error = thrown;
    }
    if (exception_from([&] { gather(); })) return print(failure);
    unlisted_.emplace(std::move(failure));
    exception_from([&] { gather(); });
}

void failure_log::gather() {
    if (!unlisted_) return;
    untold_.push_back(std::move(*unlisted_));
    unlisted_.reset();
}

void failure_log::throw_untold() {
    gather();
#if COFRAME_HAS_EXCEPTIONS
    // Made from a copy, so that the failures stay untold if it cannot be made.
    std::vector<script_failure> failures;
    failures.reserve(untold_.size());
    for (const untold_failure& failure : untold_) failures.push_back(failure.copy());
    script_error error{std::move(failures)};
    untold_.clear();
    throw error; // NOLINT(misc-throw-by-value-catch-by-reference)
#else
    fatal(to_string(untold_.front().take()));
#endif
}

} // namespace coframe::detail
