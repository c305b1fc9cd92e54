#include "counters.hpp"

#include <coframe/memory.hpp>

#include <cstdint>
#include <cstdlib>
#include <new>

namespace {

std::size_t calls_of_new = 0;
std::size_t calls_of_delete = 0;

// Not every C library has aligned_alloc, so the start of the real block is kept just before the aligned one.
void* take(std::size_t bytes, std::size_t alignment) {
    if (refuse_allocation && refuse_allocation()) throw std::bad_alloc{};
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

void* count_and_take(std::size_t bytes, std::align_val_t alignment = std::align_val_t{16}) {
    void* block = take(bytes, static_cast<std::size_t>(alignment));
    ++calls_of_new;
    return block;
}

void* take_or_null(std::size_t bytes) noexcept {
    try {
        return count_and_take(bytes);
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void count_and_give_back(void* block) noexcept {
    if (block) ++calls_of_delete;
    give_back(block);
}

} // namespace

std::size_t global_allocations() {
    return calls_of_new;
}

std::size_t global_blocks_out() {
    return calls_of_new - calls_of_delete;
}

bool (*refuse_allocation)() = nullptr;

void* counting_resource::do_allocate(std::size_t bytes, std::size_t alignment) {
    if (exhausted) throw std::bad_alloc{};
    void* block = take(bytes, alignment);
    ++allocations;
    bytes_out += bytes;
    return block;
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
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return take_or_null(bytes); }
void* operator new[](std::size_t bytes, const std::nothrow_t&) noexcept { return take_or_null(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to) { return count_and_take(bytes, to); }
void* operator new[](std::size_t bytes, std::align_val_t to) { return count_and_take(bytes, to); }
void operator delete(void* block) noexcept { count_and_give_back(block); }
void operator delete[](void* block) noexcept { count_and_give_back(block); }
void operator delete(void* block, std::size_t) noexcept { count_and_give_back(block); }
void operator delete[](void* block, std::size_t) noexcept { count_and_give_back(block); }
void operator delete(void* block, std::align_val_t) noexcept { count_and_give_back(block); }
void operator delete[](void* block, std::align_val_t) noexcept { count_and_give_back(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept { count_and_give_back(block); }
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept { count_and_give_back(block); }
// clang-format on
