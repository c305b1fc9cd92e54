#pragma once

#include <coframe/detail/memory/ref.hpp>

#include <cstddef>
#include <exception>
#include <utility>

// Only libstdc++ frees each exception through a function that a program can replace, so that it can lie in a
// world.
#if defined(__GLIBCXX__) && !defined(__APPLE__) && !defined(__arm__)
#define COFRAME_DETAIL_WORLDS_HOLD_EXCEPTIONS 1
#else
#define COFRAME_DETAIL_WORLDS_HOLD_EXCEPTIONS 0
#endif

namespace coframe::detail {

/// In a rewindable world, takes the place of an exception that lies outside the world's memory.
class error_stand_in : public counted {
public:
    [[nodiscard]] virtual std::exception_ptr error() noexcept = 0;
};

/// An exception_ptr that coframe may keep from one tick to the next. A restore would bring a pointer back,
/// but not an exception that lies outside the world. So there it is kept as its type and text instead.
class kept_error {
public:
    kept_error() noexcept = default;
    kept_error(std::nullptr_t) noexcept {}
    kept_error(std::exception_ptr error) noexcept : error_(std::move(error)) {
        if (error_ && any_world_exists()) move_into_world();
    }

    /// Null if it is empty.
    [[nodiscard]] std::exception_ptr get() const noexcept { return is_replaced_ ? replacement() : error_; }
    operator std::exception_ptr() const noexcept { return get(); }
    explicit operator bool() const noexcept { return error_ || is_replaced_; }

    bool operator==(std::nullptr_t) const noexcept { return !*this; }
    bool operator==(const std::exception_ptr& other) const noexcept { return get() == other; }
    bool operator==(const kept_error& other) const noexcept { return get() == other.get(); }

private:
    void move_into_world() noexcept;
    [[nodiscard]] std::exception_ptr replacement() const noexcept;

    std::exception_ptr error_;
    ref<error_stand_in> stand_in_; // null if the world had no room for it, which is then the error
    bool is_replaced_ = false;
};

/// An exception that coframe gives to a script, which may keep it across a wait.
#if COFRAME_DETAIL_WORLDS_HOLD_EXCEPTIONS
using given_error = std::exception_ptr;
#else
using given_error = kept_error;
#endif

} // namespace coframe::detail
