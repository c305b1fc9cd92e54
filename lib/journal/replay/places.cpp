#include "places.hpp"

#include <coframe/detail/scheduler/strand_queries.hpp>

#include <cstring>
#include <span>

namespace coframe::detail {
namespace {

/// Visits the tasks from the innermost outwards, until `visit` gives false. It stops far from the strand, so
/// that a script's cost does not grow with its depth.
template <class Visitor>
void for_each_task(const strand& runner, int most, Visitor visit) noexcept {
    for (const strand* around = &runner; around; around = enclosing(*around))
        for (promise_base* task = around->leaf; task; task = task->parent)
            if (most-- == 0 || !visit(*task)) return;
}

constexpr int most_tasks_for_site = 32;
constexpr int most_tasks_for_locals = 256;

std::span<const char> frame_of(promise_base& task) noexcept {
    return {static_cast<const char*>(task.coroutine().address()), std::size_t{task.frame_words} * 8};
}

std::uint64_t mixed_wide(std::uint64_t hash, std::uint64_t more) noexcept {
    hash = (hash ^ more) * 0x9e37'79b9'7f4a'7c15U;
    return hash ^ (hash >> 32U);
}

std::uint64_t with_bytes(std::uint64_t hash, std::span<const char> bytes) noexcept {
    std::uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        hash = mixed_wide(hash, word);
    }
    for (const char byte : bytes) hash = mixed_wide(hash, static_cast<unsigned char>(byte));
    return hash;
}

} // namespace

journal_error refusal(call_site where, const std::string& why) {
    const std::string place =
        where.file ? std::string{where.file} + ':' + std::to_string(where.line) + ": " : "";
    return journal_error{"coframe: " + place + "in a saved script, " + why};
}

call_site place_of(const strand& runner) noexcept {
    call_site found{nullptr, 0}; // where one of coframe's own tasks was made, unless there is a better place
    for_each_task(runner, INT32_MAX, [&](const promise_base& task) {
        if (!task.is_hidden || (task.file && !found.file)) found = {task.file, task.shown_line()};
        return task.is_hidden != 0;
    });
    return found;
}

std::uint32_t mixed(std::uint32_t hash, std::uint64_t more) noexcept {
    return static_cast<std::uint32_t>(mixed_wide(std::uint64_t{hash} << 32U, more));
}

record_site site_of(const strand& runner, const promise_base* loop) noexcept {
    record_site site;
    for_each_task(runner, most_tasks_for_site, [&](const promise_base& task) {
        if (!task.is_hidden) site.hash = mixed(site.hash, task.line);
        if (&task == loop && !task.is_hidden) site.line = task.line;
        return &task != loop;
    });
    return site;
}

const promise_base* users_task(const strand& runner) noexcept {
    return runner.leaf && !runner.leaf->is_hidden ? runner.leaf : nullptr;
}

bool is_local(const strand& runner, const void* address, const promise_base* outermost) noexcept {
    bool is_found = false;
    for_each_task(runner, most_tasks_for_locals, [&](promise_base& task) {
        const std::span<const char> frame = frame_of(task);
        is_found =
            reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(frame.data()) <
            frame.size();
        return !is_found && &task != outermost;
    });
    return is_found;
}

std::uint64_t sum_of_locals(const strand& runner, const void* function, std::size_t size) noexcept {
    std::uint64_t sum = with_bytes(0, {static_cast<const char*>(function), size});
    for_each_task(runner, most_tasks_for_locals, [&](promise_base& task) {
        if (!task.is_hidden) sum = with_bytes(sum, frame_of(task));
        return true;
    });
    return sum;
}

} // namespace coframe::detail
