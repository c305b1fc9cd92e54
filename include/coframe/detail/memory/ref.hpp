#pragma once

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/memory/pool.hpp>
#include <coframe/detail/support/one_copy.hpp>

#include <cstdint>
#include <utility>

namespace coframe::detail {

/// A pooled object that lives while a ref to it does. Like its scheduler, it is used by one thread at a time.
class counted : public pooled {
public:
    counted() noexcept = default;
    counted(const counted&) = delete;
    counted& operator=(const counted&) = delete;
    virtual ~counted() = default;

    [[nodiscard]] bool is_shared() const noexcept { return refs_ > 1; }

    friend void retain(counted& object) noexcept { ++object.refs_; }
    friend void release(counted& object) noexcept;

private:
    std::uint32_t refs_ = 0;
};

void release(counted& object) noexcept;

/// Shared ownership of anything for which there is a retain() and a release(). T may be incomplete.
template <class T>
class ref {
public:
    ref() noexcept = default;
    explicit ref(T* object) noexcept : object_(object) {
        if (object_) retain(*object_);
    }
    ref(const ref& other) noexcept : ref(other.object_) {}
    ref(ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
    // Neither takes its argument by value: in a template, clang 14 does not destroy one that is written {}.
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies first
    ref& operator=(const ref& other) noexcept {
        *this = ref{other};
        return *this;
    }
    ref& operator=(ref&& other) noexcept {
        ref old{std::move(other)};
        std::swap(object_, old.object_);
        return *this;
    }
    ~ref() {
        if (object_) release(*object_);
    }

    /// Takes over a count that the caller has already added.
    static ref adopt(T* object) noexcept {
        ref adopted;
        adopted.object_ = object;
        return adopted;
    }

    [[nodiscard]] T* get() const noexcept { return object_; }
    T* operator->() const noexcept { return object_; }
    T& operator*() const noexcept { return *object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }

private:
    T* object_ = nullptr;
};

/// Adds `change` to a world's count of refs across its border, if the two addresses are on different sides.
void count_ref_across(const void* holder, const void* object, int change) noexcept;

/// The ref in a handle, a hold, a scope or a signal, which users may put anywhere. A world counts those that
/// reach across its border, since a restore would rewind one end and not the other.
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
        if (any_world_exists() && ref_) [[unlikely]]
            count_ref_across(this, ref_.get(), change);
    }

    ref<T> ref_;
};

/// The one object that an event, a channel or a gate stands for. Waits share it, so the owner can move;
/// it is made on first use, and told with orphan() when its owner goes.
template <class T>
class owner {
public:
    owner() noexcept = default;
    owner(owner&&) noexcept = default;
    owner& operator=(owner&& other) noexcept {
        owner old{std::move(other)};
        std::swap(object_, old.object_);
        return *this;
    }
    ~owner() {
        if (object_) object_->orphan();
    }

    /// Null before the first use.
    [[nodiscard]] T* peek() const noexcept { return object_.get(); }

    [[nodiscard]] const ref<T>& get() const {
        if (!object_) [[unlikely]]
            make();
        return object_;
    }

    /// The address by which to tell its side of a world's border, also before the first use.
    [[nodiscard]] const void* place() const noexcept {
        return object_ ? static_cast<const void*>(object_.get()) : this;
    }

private:
    COFRAME_DETAIL_ONE_COPY void make() const {
        require_same_side(this, "a signal");
        object_ = ref<T>{new T};
    }

    mutable user_ref<T> object_;
};

/// A value of the user's behind a pointer that does not name its type.
template <class T>
struct parcel final : counted {
    static_assert(alignof(T) <= block_alignment, "coframe: a type may be aligned to 64 bytes at most");

    parcel() = default;
    explicit parcel(T&& source) : value(std::move(source)) {}

    static T& in(counted& erased) noexcept { return static_cast<parcel&>(erased).value; }

    T value;
};

} // namespace coframe::detail
