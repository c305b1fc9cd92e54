#include "limits.hpp"

#include <coframe/detail/journal/journal_value.hpp>
#include <coframe/detail/support/floats.hpp>
#include <coframe/journal_error.hpp>

#include <cmath>
#include <stdexcept>

namespace coframe::detail {
namespace {

std::string subject_of(value_name name) {
    return std::string{"the "} + name.role + (name.step ? " of step '" + excerpt(*name.step) + "'" : "");
}

[[noreturn]] void mismatch(const std::string& wanted, const nlohmann::json& found) {
    const std::string shown = found.is_array()    ? "an array of " + std::to_string(found.size())
                              : found.is_object() ? "an object"
                                                  : excerpt(found.dump());
    throw std::domain_error("expected " + wanted + ", found " + shown);
}

template <class Integer>
std::string whole_number(Integer least, Integer most) {
    return "a whole number from " + std::to_string(least) + " to " + std::to_string(most);
}

/// A whole number that was written as 3.0. From 2^53 on, its writer may have rounded it.
std::optional<std::int64_t> whole_in_float(const nlohmann::json& saved) {
    if (!saved.is_number_float()) return std::nullopt;
    const auto number = saved.get<double>();
    if (!is_finite(number) || std::abs(number) >= 0x1p53 || std::trunc(number) != number) return std::nullopt;
    return static_cast<std::int64_t>(number);
}

} // namespace

void refuse_to_write(value_name name, const char* reason) {
    throw journal_error("coframe: " + subject_of(name) + " cannot be saved: " + excerpt(reason));
}

void refuse_to_read(value_name name, const char* reason) {
    throw journal_error("coframe: " + subject_of(name) + " is of the wrong type: " + excerpt(reason));
}

void check_value(const nlohmann::json& value, value_name name) {
    if (const auto flaw = find_flaw(value, most_levels))
        flaw->raise(subject_of(name) + " cannot be saved: it");
}

std::int64_t signed_in(const nlohmann::json& saved, std::int64_t least, std::int64_t most) {
    if (const auto whole = whole_in_float(saved); whole && *whole >= least && *whole <= most) return *whole;
    const bool fits =
        saved.is_number_unsigned() ? saved.get<std::uint64_t>() <= INT64_MAX : saved.is_number_integer();
    if (!fits || saved.get<std::int64_t>() < least || saved.get<std::int64_t>() > most)
        mismatch(whole_number(least, most), saved);
    return saved.get<std::int64_t>();
}

std::uint64_t unsigned_in(const nlohmann::json& saved, std::uint64_t most) {
    if (const auto whole = whole_in_float(saved); whole && *whole >= 0 && std::cmp_less_equal(*whole, most))
        return static_cast<std::uint64_t>(*whole);
    const bool fits =
        saved.is_number_unsigned() || (saved.is_number_integer() && saved.get<std::int64_t>() >= 0);
    if (!fits || saved.get<std::uint64_t>() > most) mismatch(whole_number(std::uint64_t{0}, most), saved);
    return saved.get<std::uint64_t>();
}

double number_in(const nlohmann::json& saved, double largest) {
    if (!saved.is_number()) mismatch("a number", saved);
    if (std::abs(saved.get<double>()) > largest)
        mismatch("a number up to " + nlohmann::json(largest).dump(), saved);
    return saved.get<double>();
}

const nlohmann::json::array_t& array_in(const nlohmann::json& saved, std::size_t fewest, std::size_t most) {
    if (!saved.is_array()) mismatch("an array", saved);
    if (saved.size() < fewest || saved.size() > most)
        mismatch(std::string{"an array of "} + (fewest == most ? "" : "at most ") + std::to_string(most),
                 saved);
    return saved.get_ref<const nlohmann::json::array_t&>();
}

void require_null(const nlohmann::json& saved) {
    if (!saved.is_null()) mismatch("null", saved);
}

} // namespace coframe::detail
