#include "central_pool.hpp"

#include <coframe/assert.hpp>
#include <coframe/detail/support/merge_sort.hpp>

#include <array>
#include <atomic>
#include <functional>
#include <mutex>
#include <utility>

namespace coframe::detail::central_pool {
namespace {

// A slab begins with one cache line of its own, which is a free_block that chains it to the other slabs.
struct shelf {
    free_block* chains = nullptr;
    free_block* slabs = nullptr;
};

struct store {
    std::mutex lock;
    std::array<shelf, size_class::count> shelves;
    std::atomic<std::pmr::memory_resource*> resource = std::pmr::new_delete_resource();
    std::atomic<std::size_t> blocks_out = 0;
};

// Globals may free their scripts after every static has been destroyed.
store& the_store() noexcept {
    alignas(store) static std::array<std::byte, sizeof(store)> room;
    static store& kept = *::new (room.data()) store;
    return kept;
}

std::size_t slab_bytes(std::size_t kind) noexcept {
    return block_alignment + size_class::batch(kind) * size_class::bytes(kind);
}

free_block* block_at(free_block* slab, std::size_t offset) noexcept {
    return reinterpret_cast<free_block*>(reinterpret_cast<std::byte*>(slab) + offset);
}

free_block* cut_slab(std::size_t kind) {
    auto* slab = static_cast<free_block*>(take_raw(slab_bytes(kind)));
    free_block* first = nullptr;
    for (std::size_t i = size_class::batch(kind); i-- > 0;) {
        free_block* block = block_at(slab, block_alignment + i * size_class::bytes(kind));
        block->set_next(std::exchange(first, block));
    }
    first->head_chain(size_class::batch(kind), nullptr);
    ASAN_POISON_MEMORY_REGION(first, slab_bytes(kind) - block_alignment);

    const std::scoped_lock guard{the_store().lock};
    slab->set_next(std::exchange(the_store().shelves[kind].slabs, slab));
    return first;
}

// It allocates nothing, which matters since it runs when memory is short.
free_block* sorted_by_address(free_block* chain) noexcept {
    return merge_sort(
        chain, [](free_block* block) { return block->next(); },
        [](free_block* block, free_block* next) { block->set_next(next); }, std::less<>{});
}

free_block* as_one_chain(free_block* chains) noexcept {
    for (free_block* chain = chains; chain; chain = chain->next_chain()) {
        free_block* last = chain;
        while (last->next()) last = last->next();
        last->set_next(chain->next_chain());
    }
    return chains;
}

void free_unused_slabs(std::size_t kind, shelf& stock) noexcept {
    const shelf before = std::exchange(stock, {});
    free_block* block = sorted_by_address(as_one_chain(before.chains));
    for (free_block* rest = sorted_by_address(before.slabs); rest;) {
        free_block* slab = std::exchange(rest, rest->next());
        free_block* first = block;
        free_block* last = nullptr;
        std::size_t unused = 0;
        for (; block && std::less<>{}(block, block_at(slab, slab_bytes(kind))); ++unused)
            last = std::exchange(block, block->next());

        COFRAME_ASSERT(unused <= size_class::batch(kind)); // or else a block was freed twice
        if (unused == size_class::batch(kind)) {
            ASAN_UNPOISON_MEMORY_REGION(slab, slab_bytes(kind));
            give_raw(slab, slab_bytes(kind));
            continue;
        }
        slab->set_next(std::exchange(stock.slabs, slab));
        if (last) {
            last->set_next(nullptr);
            first->head_chain(unused, std::exchange(stock.chains, first));
        }
    }
    COFRAME_ASSERT(!block); // each block lies in a slab of its size
}

} // namespace

void* take_raw(std::size_t bytes) {
    void* block = the_store().resource.load()->allocate(bytes, block_alignment);
    ++the_store().blocks_out;
    return block;
}

void give_raw(void* block, std::size_t bytes) noexcept {
    COFRAME_ASSERT(the_store().blocks_out != 0);
    the_store().resource.load()->deallocate(block, bytes, block_alignment);
    --the_store().blocks_out;
}

free_block* take_chain(std::size_t kind) {
    {
        const std::scoped_lock guard{the_store().lock};
        free_block*& chains = the_store().shelves[kind].chains;
        if (chains) return std::exchange(chains, chains->next_chain());
    }
    return cut_slab(kind);
}

void give_chain(std::size_t kind, free_block* first, std::size_t length) noexcept {
    COFRAME_ASSERT(first && length != 0 && length <= size_class::batch(kind));
    const std::scoped_lock guard{the_store().lock};
    first->head_chain(length, std::exchange(the_store().shelves[kind].chains, first));
}

void free_unused_slabs() noexcept {
    const std::scoped_lock guard{the_store().lock};
    for (std::size_t kind = 0; kind < size_class::count; ++kind)
        free_unused_slabs(kind, the_store().shelves[kind]);
}

bool switch_to(std::pmr::memory_resource& resource) noexcept {
    if (the_store().blocks_out != 0) return false;
    the_store().resource = &resource;
    return true;
}

} // namespace coframe::detail::central_pool
