#pragma once

#include <cstddef>
#include <new>

namespace coframe::detail {

/// Every block has this alignment, because compilers do not say what a coroutine's frame needs.
inline constexpr std::size_t block_alignment = 64;

// Pooled blocks. Any thread may free one, also after the thread that took it has gone.
[[nodiscard]] void* allocate(std::size_t bytes);
void deallocate(void* block, std::size_t bytes) noexcept;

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
