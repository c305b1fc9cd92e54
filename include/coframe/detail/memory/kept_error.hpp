#pragma once

#include <coframe/detail/memory/ref.hpp>

#include <cstddef>
#include <exception>
#include <utility>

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

private:
    void move_into_world() noexcept;
    [[nodiscard]] std::exception_ptr replacement() const noexcept;

    std::exception_ptr error_;
    ref<error_stand_in> stand_in_; // null if the world had no room for it, which is then the error
    bool is_replaced_ = false;
};

} // namespace coframe::detail
