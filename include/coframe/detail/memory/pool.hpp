#pragma once

#include <cstddef>
#include <new>

namespace coframe::detail {

/// Every block has this alignment, because compilers do not say what a coroutine's frame needs.
inline constexpr std::size_t block_alignment = 64;

// Blocks of up to 1 KiB, by their number of cache lines less one, and larger ones. They are not inline,
// because a compiler may keep the address of a thread's pool across a wait, after which the thread can be
// another.
inline constexpr std::size_t largest_small_block = 16 * block_alignment;
[[nodiscard]] void* allocate_small(std::size_t kind);
[[nodiscard]] void* allocate_large(std::size_t bytes);
void deallocate_small(void* block, std::size_t kind) noexcept;
void deallocate_large(void* block, std::size_t bytes) noexcept;

/// A pooled block of 1 byte or more.
[[nodiscard]] inline void* allocate(std::size_t bytes) {
    return bytes <= largest_small_block ? allocate_small((bytes - 1) / block_alignment)
                                        : allocate_large(bytes);
}

/// Any thread may free a block, also after the thread that took it has gone.
inline void deallocate(void* block, std::size_t bytes) noexcept {
    bytes <= largest_small_block ? deallocate_small(block, (bytes - 1) / block_alignment)
                                 : deallocate_large(block, bytes);
}

// The scheduler's records of scripts. They have slabs of their own, so that a tick which touches only frames
// does not bring records into the cache with them.
inline constexpr std::size_t record_bytes = 2 * block_alignment;
[[nodiscard]] void* allocate_record();
void deallocate_record(void* block) noexcept;

// Straight from the memory resource, for tables that grow and whose old sizes never come again.
[[nodiscard]] void* allocate_unpooled(std::size_t bytes);
void deallocate_unpooled(void* block, std::size_t bytes) noexcept;

/// A base that makes `new` and `delete` use the pools.
struct pooled {
    static void* operator new(std::size_t bytes) { return allocate(bytes); }
    static void operator delete(void* block, std::size_t bytes) noexcept { deallocate(block, bytes); }
};

/// An array whose size is fixed when it is made.
template <class T, auto Allocate = allocate, auto Deallocate = deallocate>
class pooled_array {
public:
    pooled_array() noexcept = default;
    explicit pooled_array(std::size_t size)
        : items_(size ? static_cast<T*>(Allocate(size * sizeof(T))) : nullptr), size_(size) {
        for (std::size_t i = 0; i < size; ++i) ::new (static_cast<void*>(items_ + i)) T();
    }
    pooled_array(pooled_array&& other) noexcept { swap(other); }
    pooled_array& operator=(pooled_array&& other) noexcept {
        swap(other);
        return *this;
    }
    ~pooled_array() {
        for (T& item : *this) item.~T();
        if (items_) Deallocate(items_, size_ * sizeof(T));
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] T* begin() const noexcept { return items_; }
    [[nodiscard]] T* end() const noexcept { return items_ + size_; }
    T& operator[](std::size_t index) const noexcept { return items_[index]; }

private:
    void swap(pooled_array& other) noexcept {
        T* const items = items_;
        const std::size_t size = size_;
        items_ = other.items_;
        size_ = other.size_;
        other.items_ = items;
        other.size_ = size;
    }

    T* items_ = nullptr;
    std::size_t size_ = 0;
};

template <class T>
using unpooled_array = pooled_array<T, allocate_unpooled, deallocate_unpooled>;

} // namespace coframe::detail
