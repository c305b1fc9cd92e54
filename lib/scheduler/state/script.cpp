#include "script.hpp"

#include "../../support/flat_disposal.hpp"

#include <utility>

namespace coframe::detail {

std::string_view script::work_out_name() const noexcept {
    const std::string_view readable = readable_name(function);
    if (function && readable.size() <= UINT8_MAX) {
        function = readable.data();
        function_size = static_cast<std::uint8_t>(readable.size());
    }
    return readable;
}

script_extras& script::need_extras() {
    return annex.need_extras();
}

void script::discard() noexcept {
    state = script_state::cancelled;
    discard_task(*std::exchange(leaf, nullptr));
    drop_result();
}

strand* next_strand(strand& runner) noexcept {
    if (runner.has_branches && join_of(runner).size != 0) return join_of(runner).branches;
    for (strand* done = &runner; is_branch(*done); done = forker_of(*done)) {
        branch* next = &as_branch(*done) + 1;
        const join& siblings = *as_branch(*done).parent;
        if (next < siblings.branches + siblings.size) return next;
    }
    return nullptr;
}

void retain(script& record) noexcept {
    ++record.refs;
}

/// A result may hold the last handle of another script, and so on.
COFRAME_APART static void delete_with_annex(script& record) noexcept {
    static constinit thread_local flat_disposal<script> unused;
    unused.dispose(
        record, [](script& waiting) -> script*& { return waiting.next_unused; },
        [](script& next) { delete &next; });
}

void release(script& record) noexcept {
    if (--record.refs == 0) record.annex.empty() ? delete &record : delete_with_annex(record);
}

} // namespace coframe::detail
