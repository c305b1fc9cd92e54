#include "playing.hpp"

#include <memory_resource>
#include <stdexcept>

namespace {

/// Puts the default back, for the other pages' tests.
struct heap_of_engine final : std::pmr::memory_resource {
    std::size_t bytes_out = 0;

    heap_of_engine() = default;
    heap_of_engine(const heap_of_engine&) = delete;
    ~heap_of_engine() override { coframe::set_memory_resource(std::pmr::new_delete_resource()); }

    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        bytes_out += bytes;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        bytes_out -= bytes;
        std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

} // namespace

TEST_CASE("The memory page's resource gives the memory, and gets it all back") {
    heap_of_engine engine_heap;

    coframe::set_memory_resource(&engine_heap); // a std::pmr::memory_resource

    {
        coframe::scheduler scripts;
        scripts.spawn(coframe::never);
        CHECK(engine_heap.bytes_out > 0);
        CHECK_THROWS_AS(coframe::set_memory_resource(std::pmr::new_delete_resource()), std::logic_error);
    }
    coframe::release_unused_memory();
    CHECK(engine_heap.bytes_out == 0);
}
