// The pools keep a cache for each thread, and platforms differ in when they destroy thread-local and global
// objects. Whatever the order, every byte must come back.

#include "check.hpp"

#include <coframe/coframe.hpp>

#include <atomic>
#include <memory_resource>
#include <thread>

namespace {

class counting_resource final : public std::pmr::memory_resource {
public:
    counting_resource() { coframe::set_memory_resource(this); }

    /// What coframe still holds once it has given back all that it can.
    [[nodiscard]] std::size_t bytes_in_use() const {
        coframe::release_unused_memory();
        return bytes_;
    }

private:
    void* do_allocate(std::size_t bytes, std::size_t alignment) override {
        bytes_ += bytes;
        return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
        bytes_ -= bytes;
        std::pmr::new_delete_resource()->deallocate(block, bytes, alignment);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }

    std::atomic<std::size_t> bytes_ = 0;
};

constexpr int crowd = 500;

counting_resource memory;
std::atomic<int> clean_ups = 0;

/// Made before the global scheduler, and so destroyed after it.
const coframe::finally last_checks{[] {
    check(clean_ups == crowd, "a global scheduler cleans up its scripts after main");
    check(memory.bytes_in_use() == 0, "a global scheduler gives back all its memory");
}};

coframe::scheduler global_scripts;

coframe::task<int> nap(int length) {
    const coframe::finally count{[] { ++clean_ups; }};
    co_await coframe::frames(length);
    co_return length;
}

void play_a_world() {
    coframe::scheduler scripts;
    for (int i = 0; i < crowd; ++i) scripts.spawn(nap(i % 20));
    while (scripts.frame() < 10) scripts.tick();
}

void threads_that_exit_give_their_memory_back() {
    const std::size_t before = memory.bytes_in_use();
    for (int round = 0; round < 10; ++round) {
        std::thread first{play_a_world};
        std::thread second{play_a_world};
        first.join();
        second.join();
    }
    check(clean_ups.exchange(0) == 20 * crowd, "each thread cleans up its scripts");
    check(memory.bytes_in_use() == before, "a thread that exits gives back its pools");
}

void a_task_outlives_the_thread_that_made_it() {
    coframe::task<int> orphan;
    std::thread{[&] { orphan = nap(1); }}.join();
    const auto script = global_scripts.spawn(std::move(orphan));
    global_scripts.tick();
    check(script.result() != nullptr && *script.result() == 1, "a task outlives the thread that made it");
    clean_ups = 0;
}

} // namespace

int main() {
    threads_that_exit_give_their_memory_back();
    a_task_outlives_the_thread_that_made_it();
    for (int i = 0; i < crowd; ++i) global_scripts.spawn(nap(1000));
}
