#pragma once

#include <coframe/memory.hpp>

#include <cstddef>
#include <memory_resource>
#include <new>

/// The memory resource of a whole test program. It counts, and fails when `may_allocate` says so.
class counting_resource final : public std::pmr::memory_resource {
public:
    /// Installs it on the first call, which must come before any other use of coframe.
    static counting_resource& installed() {
        static counting_resource& only = *new counting_resource; // coframe may use it after main
        return only;
    }

    /// What coframe holds once its pools are given back.
    [[nodiscard]] std::size_t bytes_in_use() const noexcept {
        coframe::release_unused_memory();
        return bytes;
    }

    std::size_t bytes = 0;
    bool (*may_allocate)(std::size_t size) = nullptr;

private:
    counting_resource() { coframe::set_memory_resource(this); }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (may_allocate && !may_allocate(size)) throw std::bad_alloc{};
        void* block = std::pmr::new_delete_resource()->allocate(size, alignment);
        bytes += size;
        return block;
    }

    void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
        bytes -= size;
        std::pmr::new_delete_resource()->deallocate(block, size, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};
