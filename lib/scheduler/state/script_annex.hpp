#pragma once

#include "../../support/hints.hpp"
#include "failure_trail.hpp"

#include <coframe/detail/memory/kept_error.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/memory/text.hpp>
#include <coframe/detail/scheduler/spawner.hpp>
#include <coframe/detail/scheduler/waiter.hpp>

#include <cstdint>
#include <utility>

namespace coframe::detail {

/// What most scripts do without. The link is for its caller's list of callees.
struct script_extras : pooled, link<> {
    text name;
    ref<counted> result;
    list<waiter> joiners;

    /// The strand that awaits it through scope::run. A failure is kept here for that strand to take.
    strand* caller = nullptr;
    kept_error error;
    ref<failure_trail> trail;

    script* record = nullptr;     // whose extras these are, if it has a caller
    list<script_extras> callees;  // those that are still running
    bool outlasts_callee = false; // it is cancelled, and is destroyed when a callee's code has stopped

    // These three are only for a script that is observed.
    const char* file = nullptr; // of its first task
    int line = 0;
    std::uint64_t zone_told_to = 0; // while its zone is open, the newest observer that has heard of that

    kept_error failure;        // what ended it, for its handles
    ref<counted> recorded_by;  // a recorder
    bool closes_scope = false; // when it ends
};

/// Owns a script's extras, or else just the parcel for its result. The record has one word for the two.
class script_annex {
public:
    script_annex() noexcept = default;
    script_annex(const script_annex&) = delete;
    COFRAME_INLINE ~script_annex() {
        if (!empty()) dispose();
    }

    [[nodiscard]] bool empty() const noexcept { return word_ == 0; }

    /// These two may give null.
    [[nodiscard]] script_extras* extras() const noexcept {
        return (word_ & is_result) != 0 ? nullptr : reinterpret_cast<script_extras*>(word_);
    }
    [[nodiscard]] counted* result() const noexcept {
        return extras() ? extras()->result.get() : lone_result();
    }

    script_extras& need_extras() {
        if (script_extras* present = extras()) return *present;
        auto* made = new script_extras;
        made->result = ref<counted>::adopt(lone_result());
        word_ = reinterpret_cast<std::uintptr_t>(made);
        return *made;
    }

    /// For one that is empty.
    void keep_result(counted& parcel) noexcept {
        COFRAME_ASSERT(empty());
        retain(parcel);
        word_ = reinterpret_cast<std::uintptr_t>(&parcel) | is_result;
    }

    void drop_result() noexcept {
        if (counted* parcel = lone_result()) {
            word_ = 0;
            release(*parcel);
        } else if (extras()) {
            extras()->result = {};
        }
    }

private:
    static constexpr std::uintptr_t is_result = 1; // the scripts in lib/debuggers know this too

    void dispose() const noexcept {
        if (counted* parcel = lone_result()) return release(*parcel);
        delete extras();
    }

    [[nodiscard]] counted* lone_result() const noexcept {
        return (word_ & is_result) != 0 ? reinterpret_cast<counted*>(word_ - is_result) : nullptr;
    }

    std::uintptr_t word_ = 0;
};

} // namespace coframe::detail
