#pragma once

#include <nlohmann/json.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace coframe::detail {

/// A part of a save that knows where it is. Whatever finds it damaged throws a journal_error that says so.
/// It refers to the part that it came from, which must outlive it.
class save_field {
public:
    explicit save_field(const nlohmann::json& whole) noexcept : value_(&whole) {}

    [[nodiscard]] const nlohmann::json& raw() const noexcept { return *value_; }
    [[nodiscard]] std::string path() const;
    [[noreturn]] void refuse(const std::string& why) const;

    // The members of an object.
    [[nodiscard]] std::optional<save_field> find(std::string_view key) const;
    [[nodiscard]] save_field at(std::string_view key) const;
    void allow_only(std::initializer_list<std::string_view> keys) const;
    [[nodiscard]] bool has_flag(std::string_view key) const; // false if it is missing
    [[nodiscard]] const nlohmann::json::object_t& members() const;
    [[nodiscard]] save_field member(const nlohmann::json::object_t::value_type& one) const noexcept;

    // The items of an array.
    std::size_t count(std::size_t fewest, std::size_t most) const;
    [[nodiscard]] save_field item(std::size_t index) const noexcept;

    [[nodiscard]] std::int64_t whole(std::int64_t least, std::int64_t most) const;
    [[nodiscard]] double number(double largest) const;
    [[nodiscard]] bool flag() const;
    [[nodiscard]] const std::string& text() const;

    /// One of the script's own values, which may be anything within the limit on depth.
    [[nodiscard]] const nlohmann::json& value() const;

private:
    save_field(const nlohmann::json& part, const save_field& parent, std::string_view key,
               std::size_t index) noexcept
        : value_(&part), parent_(&parent), key_(key), index_(index) {}

    template <class Read>
    auto checked(Read read) const;

    const nlohmann::json* value_;
    const save_field* parent_ = nullptr;
    std::string_view key_;
    std::size_t index_ = 0;
};

} // namespace coframe::detail
