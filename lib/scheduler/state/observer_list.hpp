#pragma once

#include "failure_log.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/observer.hpp>

#include <cstdint>
#include <utility>

namespace coframe::detail {

/// One observer's place with one scheduler.
class observer_seat final : public link<>, public link<observer>, public pooled {
public:
    observer_seat(observer_list& in, observer& who, std::uint64_t number) noexcept
        : owner(in), listener(who), serial(number) {}
    observer_seat(const observer_seat&) = delete;
    ~observer_seat();

    observer_list& owner;
    observer& listener;
    const std::uint64_t serial;
};

/// A scheduler's observers, which may come and go while they are being told something. It relies on each
/// seat to step the walks under way past itself when it goes.
class observer_list {
public:
    observer_list() noexcept = default;
    observer_list(const observer_list&) = delete;
    ~observer_list() { dismiss(); }

    [[nodiscard]] bool empty() const noexcept { return seats_.empty(); }

    /// Does nothing for one that is here already.
    void add(observer& listener);
    void dismiss() noexcept;

    /// One that is added meanwhile does not hear it, so leaving and coming back cannot make a loop.
    template <class Call>
    void tell(failure_log& failures, std::uint64_t frame, Call call) noexcept {
        tell_up_to(serials_, failures, frame, call);
    }

    /// The number of the last observer that was added, from 1.
    [[nodiscard]] std::uint64_t newest() const noexcept { return serials_; }

    template <class Call>
    void tell_up_to(std::uint64_t newest, failure_log& failures, std::uint64_t frame, Call call) noexcept {
        walk here{seats_.front(), walks_};
        walks_ = &here;
        while (here.next && here.next->serial <= newest) {
            observer& listener = std::exchange(here.next, seats_.after(*here.next))->listener;
            if (const auto error = exception_from([&] { call(listener); })) [[unlikely]]
                failures.report("observer", frame, error);
        }
        walks_ = here.outer;
    }

private:
    friend observer_seat;

    struct walk {
        observer_seat* next;
        walk* outer;
    };

    list<observer_seat> seats_;
    walk* walks_ = nullptr; // the innermost
    std::uint64_t serials_ = 0;
};

} // namespace coframe::detail
