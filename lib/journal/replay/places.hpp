#pragma once

#include "../records/record.hpp"

#include <coframe/detail/scheduler/call_site.hpp>
#include <coframe/detail/scheduler/promise.hpp>
#include <coframe/journal_error.hpp>

#include <string>

// What a journal can learn from the frames of a running strand, and of the strands around it.

namespace coframe::detail {

/// The error for something that would go wrong in a replay.
[[nodiscard]] journal_error refusal(call_site where, const std::string& why);

/// The innermost place in the user's code that the strand has come to.
[[nodiscard]] call_site place_of(const strand& runner) noexcept;

/// The place of the strand's co_await. `loop` is the coroutine whose line is wanted.
[[nodiscard]] record_site site_of(const strand& runner, const promise_base* loop) noexcept;

[[nodiscard]] std::uint32_t mixed(std::uint32_t hash, std::uint64_t more) noexcept;

/// The innermost task that is the user's own, if the strand itself has one.
[[nodiscard]] const promise_base* users_task(const strand& runner) noexcept;

/// Whether the address lies in one of the script's frames, or with `outermost` in one up to that task's.
[[nodiscard]] bool is_local(const strand& runner, const void* address,
                            const promise_base* outermost = nullptr) noexcept;

/// Sums up the bytes of a function object, and of the user's frames. It tells whether a local has changed.
[[nodiscard]] std::uint64_t sum_of_locals(const strand& runner, const void* function,
                                          std::size_t size) noexcept;

} // namespace coframe::detail
