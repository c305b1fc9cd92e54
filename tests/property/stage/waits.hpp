#pragma once

#include "stage.hpp"

#include <chrono>
#include <optional>
#include <type_traits>
#include <utility>

// From a node to what is awaited, and from what that gives to a number.

namespace property::stage {

inline coframe::length length_at(std::size_t index) {
    const span time = at(lengths, index);
    if (time.in_frames) return coframe::frames(time.amount);
    return std::chrono::microseconds(time.amount);
}

template <class Use>
auto world::with_wait(const node& code, actor who, Use use) {
    const span time = at(lengths, code.a);
    switch (code.what) {
    case op::next_frame: return use(coframe::next_frame);
    case op::sleep:
        return time.in_frames ? use(coframe::frames(time.amount))
                              : use(std::chrono::microseconds(time.amount));
    case op::never: return use(coframe::never);
    case op::event: return use(at(events_, code.a));
    case op::bell: return use(at(bells_, code.a));
    case op::take: return use(at(subscriptions_, code.a));
    case op::receive: return use(at(channels_, code.a).receive());
    case op::opened: return use(at(gates_, code.a).opened());
    case op::acquire: return use(at(gates_, code.a).acquire());
    case op::completion: return use(at(completions_, code.a));
    case op::seat: return use(at(semaphores_, code.a).acquire());
    case op::queue: return use(at(queues_, code.a).wait("queue"));
    case op::changed: return use(at(machines_, code.a).changed());
    case op::emptied: return use(scope_at(code.a, who).emptied());
    case op::join: return use(script_at(code.a, who));
    default: return use(as_task(code, who));
    }
}

template <class Result>
int world::digest(Result got, actor who) {
    if constexpr (std::is_same_v<Result, coframe::tick_info>) {
        note("delta", who, 0, 0, in_frames(std::chrono::duration<float>{got.delta}));
        return static_cast<int>(got.frame);
    } else if constexpr (std::is_same_v<Result, token>) {
        return got.value;
    } else if constexpr (std::is_same_v<Result, std::optional<token>>) {
        if (!got) return 0;
        ledger_.received(got->value);
        note("received", {}, 0, got->value);
        return got->value;
    } else if constexpr (std::is_same_v<Result, coframe::hold>) {
        if (who.inside) who.inside->items.push_back({nullptr, 0, std::move(got)});
        return 0;
    } else if constexpr (std::is_same_v<Result, std::monostate>) {
        return 0;
    } else {
        return static_cast<int>(got);
    }
}

template <class Result>
world::task world::digested(coframe::task<Result> work, actor who) {
    if constexpr (std::is_void_v<Result>) {
        co_await std::move(work);
        co_return 0;
    } else {
        Result got = co_await std::move(work);
        co_return digest(std::move(got), who);
    }
}

} // namespace property::stage
