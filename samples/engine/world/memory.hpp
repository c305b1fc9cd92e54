#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>

namespace siege {

/// Stands for the engine's allocator: it keeps account of what coframe takes. Any thread may use it.
class script_memory final : public std::pmr::memory_resource {
public:
    [[nodiscard]] std::size_t bytes_held() const { return bytes_; }
    [[nodiscard]] std::size_t allocations() const { return allocations_; }

private:
    void* do_allocate(std::size_t size, std::size_t alignment) override {
        void* block = std::pmr::new_delete_resource()->allocate(size, alignment);
        bytes_ += size;
        ++allocations_;
        return block;
    }

    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes_ -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::atomic<std::size_t> bytes_ = 0;
    std::atomic<std::size_t> allocations_ = 0;
};

} // namespace siege
