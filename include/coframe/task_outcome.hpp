#pragma once

#include <coframe/detail/memory/kept_error.hpp>
#include <coframe/script_state.hpp>

#include <exception>
#include <optional>

namespace coframe {

/// How a wait ended, as outcome_of() gives it.
template <class T = void>
struct task_outcome {
    script_state state = script_state::abandoned; ///< Finished, failed or abandoned.
    std::optional<T> value = {};                  ///< Empty unless it finished.
    detail::given_error error = {};               ///< An exception_ptr, null unless it failed.
};

/// The same for a wait with no result.
template <>
struct task_outcome<void> {
    script_state state = script_state::abandoned; ///< Finished, failed or abandoned.
    detail::given_error error = {};               ///< An exception_ptr, null unless it failed.
};

} // namespace coframe
