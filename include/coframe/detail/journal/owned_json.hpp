#pragma once

#include <nlohmann/json.hpp>

#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace coframe::detail {

/// JSON that is destroyed without allocating. nlohmann's own destructor needs memory for an array or object
/// that is not empty, and so ends the program if there is none.
class owned_json {
public:
    owned_json() noexcept = default; // NOLINT(bugprone-exception-escape): null needs no memory
    owned_json(nlohmann::json&& value) noexcept : value_(std::move(value)) {}
    explicit owned_json(const nlohmann::json& value) : owned_json() { copy(value, value_); }
    owned_json(const owned_json& other) : owned_json(*other) {}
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

    /// For an object: sets a member.
    void put(std::string_view key, owned_json member) {
        value_.get_ref<nlohmann::json::object_t&>()[std::string{key}].swap(*member);
    }

    /// For an array: adds an item.
    void append(owned_json item) { value_.get_ref<nlohmann::json::array_t&>().emplace_back().swap(*item); }

    /// Gives the value away, and is null.
    [[nodiscard]] nlohmann::json take() noexcept { return std::move(value_); }

private:
    /// Each part is in its place before it is filled, so that a copy which fails leaves none to nlohmann.
    static void copy(const nlohmann::json& from, nlohmann::json& to) {
        if (const auto* items = from.get_ptr<const nlohmann::json::array_t*>()) {
            to = nlohmann::json(nlohmann::json::value_t::array);
            auto& copies = *to.get_ptr<nlohmann::json::array_t*>();
            copies.reserve(items->size());
            for (const nlohmann::json& item : *items) copy(item, copies.emplace_back());
        } else if (const auto* members = from.get_ptr<const nlohmann::json::object_t*>()) {
            to = nlohmann::json(nlohmann::json::value_t::object);
            auto& copies = *to.get_ptr<nlohmann::json::object_t*>();
            for (const auto& [key, member] : *members)
                copy(member, copies.emplace_hint(copies.end(), key, nullptr)->second);
        } else {
            to = from;
        }
    }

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
