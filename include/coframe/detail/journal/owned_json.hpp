#pragma once

#include <nlohmann/json.hpp>

#include <iterator>
#include <utility>

namespace coframe::detail {

/// JSON that is destroyed without allocating. nlohmann's own destructor needs memory for an array or object
/// that is not empty, and so ends the program if there is none.
class owned_json {
public:
    owned_json() noexcept = default; // NOLINT(bugprone-exception-escape): null needs no memory
    owned_json(nlohmann::json&& value) noexcept : value_(std::move(value)) {}
    owned_json(const owned_json&) = default;
    owned_json(owned_json&&) noexcept = default;
    owned_json& operator=(owned_json other) noexcept {
        value_.swap(other.value_);
        return *this;
    }
    ~owned_json() { dismantle(value_); } // NOLINT(bugprone-exception-escape): what is left is empty

    [[nodiscard]] nlohmann::json& operator*() noexcept { return value_; }
    [[nodiscard]] const nlohmann::json& operator*() const noexcept { return value_; }
    [[nodiscard]] nlohmann::json* operator->() noexcept { return &value_; }
    [[nodiscard]] const nlohmann::json* operator->() const noexcept { return &value_; }

    /// Gives the value away, and is null.
    [[nodiscard]] nlohmann::json take() noexcept { return std::move(value_); }

private:
    /// Null unless `value` is an array or object with something in it.
    static nlohmann::json* last_in(nlohmann::json& value) noexcept {
        if (auto* items = value.get_ptr<nlohmann::json::array_t*>())
            return items->empty() ? nullptr : &items->back();
        auto* members = value.get_ptr<nlohmann::json::object_t*>();
        return members && !members->empty() ? &members->rbegin()->second : nullptr;
    }

    static void drop_last(nlohmann::json& value) noexcept {
        if (auto* items = value.get_ptr<nlohmann::json::array_t*>()) return items->pop_back();
        auto* members = value.get_ptr<nlohmann::json::object_t*>();
        members->erase(std::prev(members->end()));
    }

    /// It needs no stack either: the way back up is kept in the place of the item that it goes down into.
    // NOLINTNEXTLINE(bugprone-exception-escape): it destroys only what is empty
    static void dismantle(nlohmann::json& value) noexcept {
        if (!value.is_structured()) return;
        nlohmann::json above;
        for (;;) {
            if (nlohmann::json* last = last_in(value); last && last_in(*last)) {
                last->swap(above);
                above.swap(value);
            } else if (last) {
                drop_last(value);
            } else if (above.is_null()) {
                return;
            } else {
                value.swap(above);
                last_in(value)->swap(above);
            }
        }
    }

    nlohmann::json value_;
};

} // namespace coframe::detail
