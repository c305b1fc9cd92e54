#pragma once

#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/waits/carry.hpp>
#include <coframe/detail/waits/mailbox.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>

namespace coframe::detail {

template <class T>
class [[nodiscard("receive() does nothing until you co_await it")]] receive_wait final
    : public mailbox_waiter,
      public plain_wait {
public:
    explicit receive_wait(mailbox& box) noexcept : mailbox_waiter(box) {}

    std::optional<T> resume() {
        if (!has_claim()) return std::nullopt;
        return take<std::optional<T>>(
            [](counted* item) { return std::optional<T>{std::in_place, std::move(parcel<T>::in(*item))}; });
    }

    [[nodiscard]] const char* kind() const noexcept override { return "channel"; }
    [[nodiscard]] wait_form form() const noexcept override { return wait_form::receive; }
    void carry(value_port& port) override { carry_parcel<T>(port); }
};

} // namespace coframe::detail
