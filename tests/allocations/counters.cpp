#include "counters.hpp"

#include <coframe/memory.hpp>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::size_t calls_of_new = 0;

// Not every C library has aligned_alloc, so the start of the real block is kept just before the aligned one.
void* take(std::size_t bytes, std::size_t alignment) noexcept {
    auto* start = static_cast<std::byte*>(std::malloc(sizeof(void*) + alignment + bytes));
    if (!start) std::abort();
    std::byte* block = start + sizeof(void*);
    block += (alignment - reinterpret_cast<std::uintptr_t>(block) % alignment) % alignment;
    reinterpret_cast<void**>(block)[-1] = start;
    return block;
}

void give_back(void* block) noexcept {
    if (block) std::free(static_cast<void**>(block)[-1]);
}

void* count_and_take(std::size_t bytes, std::align_val_t alignment = std::align_val_t{16}) noexcept {
    ++calls_of_new;
    return take(bytes, static_cast<std::size_t>(alignment));
}

} // namespace

std::size_t global_allocations() {
    return calls_of_new;
}

void* counting_resource::do_allocate(std::size_t bytes, std::size_t alignment) {
    if (exhausted) throw std::bad_alloc{};
    ++allocations;
    bytes_out += bytes;
    return take(bytes, alignment);
}

void counting_resource::do_deallocate(void* block, std::size_t bytes, std::size_t) {
    bytes_out -= bytes;
    give_back(block);
}

counting_resource host_memory;
[[maybe_unused]] const bool host_memory_is_set = (coframe::set_memory_resource(&host_memory), true);

// Each form is replaced, since under a sanitizer one does not call another.
// clang-format off
void* operator new(std::size_t bytes) { return count_and_take(bytes); }
void* operator new[](std::size_t bytes) { return count_and_take(bytes); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return count_and_take(bytes); }
void* operator new[](std::size_t bytes, const std::nothrow_t&) noexcept { return count_and_take(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to) { return count_and_take(bytes, to); }
void* operator new[](std::size_t bytes, std::align_val_t to) { return count_and_take(bytes, to); }
void operator delete(void* block) noexcept { give_back(block); }
void operator delete[](void* block) noexcept { give_back(block); }
void operator delete(void* block, std::size_t) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t) noexcept { give_back(block); }
void operator delete(void* block, std::align_val_t) noexcept { give_back(block); }
void operator delete[](void* block, std::align_val_t) noexcept { give_back(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { give_back(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { give_back(block); }
// clang-format on
