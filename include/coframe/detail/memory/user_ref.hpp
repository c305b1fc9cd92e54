#pragma once

#include <coframe/detail/memory/ref.hpp>

#include <utility>

namespace coframe::detail {

/// Adds `change` to a world's count of refs across its border, if the two addresses are on different sides.
void count_ref_across(const void* holder, const void* object, int change) noexcept;

/// The ref in a handle, a hold or a scope, which users may put anywhere. A world counts those that reach
/// across its border, since a restore would rewind one end and not the other.
template <class T>
class user_ref {
public:
    user_ref() noexcept = default;
    explicit user_ref(ref<T> object) noexcept : ref_(std::move(object)) { count(1); }
    user_ref(const user_ref& other) noexcept : ref_(other.ref_) { count(1); }
    user_ref(user_ref&& other) noexcept : ref_(other.take()) { count(1); }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first
    user_ref& operator=(const user_ref& other) noexcept {
        *this = other.ref_;
        return *this;
    }
    user_ref& operator=(user_ref&& other) noexcept {
        *this = other.take();
        return *this;
    }
    user_ref& operator=(ref<T> object) noexcept {
        const ref<T> old = take(); // it goes last, since its end may run code that uses this
        ref_ = std::move(object);
        count(1);
        return *this;
    }
    ~user_ref() { count(-1); }

    /// Leaves it empty.
    ref<T> take() noexcept {
        count(-1);
        return std::move(ref_);
    }

    operator const ref<T>&() const& noexcept { return ref_; }
    operator const ref<T>&() && = delete; // it would copy; use take()
    [[nodiscard]] T* get() const noexcept { return ref_.get(); }
    T* operator->() const noexcept { return get(); }
    T& operator*() const noexcept { return *ref_; }
    explicit operator bool() const noexcept { return get() != nullptr; }

private:
    void count(int change) const noexcept {
        if (ref_ && any_world_exists()) [[unlikely]]
            count_ref_across(this, ref_.get(), change);
    }

    ref<T> ref_;
};

} // namespace coframe::detail
