#pragma once

#include "../../support/hints.hpp"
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
        if (seats_.front() != seats_.back()) return walk_up_to(newest, failures, frame, call);
        if (const observer_seat* only = seats_.front(); only && only->serial <= newest)
            tell_one(only->listener, failures, frame, call);
    }

private:
    friend observer_seat;

    template <class Call>
    COFRAME_APART void walk_up_to(std::uint64_t newest, failure_log& failures, std::uint64_t frame,
                                  Call call) noexcept {
        walk here{seats_.front(), walks_};
        walks_ = &here;
        while (here.next && here.next->serial <= newest)
            tell_one(std::exchange(here.next, seats_.after(*here.next))->listener, failures, frame, call);
        walks_ = here.outer;
    }

    template <class Call>
    COFRAME_INLINE static void tell_one(observer& listener, [[maybe_unused]] failure_log& failures,
                                        [[maybe_unused]] std::uint64_t frame, Call call) noexcept {
#if COFRAME_HAS_EXCEPTIONS
        try {
            call(listener);
        } catch (...) {
            report_caught(failures, frame);
        }
#else
        call(listener);
#endif
    }

    static void report_caught(failure_log& failures, std::uint64_t frame) noexcept;

    struct walk {
        observer_seat* next;
        walk* outer;
    };

    list<observer_seat> seats_;
    walk* walks_ = nullptr; // the innermost
    std::uint64_t serials_ = 0;
};

} // namespace coframe::detail
