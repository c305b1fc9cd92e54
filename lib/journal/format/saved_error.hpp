#pragma once

#include "containers.hpp"

#include <coframe/detail/journal/error_type.hpp>
#include <coframe/detail/memory/ref.hpp>

#include <exception>
#include <string_view>

namespace coframe::detail {

/// An exception, as a save holds it.
struct saved_error final : counted {
    pooled_string message;
    pooled_string type; // empty for std::runtime_error
    int code = 0;       // a std::system_error's or a std::future_error's
};

/// The types of exception that can be made again: the standard's, and those that a game has defined.
class error_types {
public:
    /// Throws std::invalid_argument if the name is taken, unless it `replaces` one that the game has defined.
    void define(std::string_view name, error_type type, bool replaces);

    /// As the nearest type that is known.
    [[nodiscard]] ref<saved_error> describe(const std::exception_ptr& error) const;

    /// One of a type that is not known is a std::runtime_error.
    [[nodiscard]] std::exception_ptr remake(const saved_error& saved) const;

    /// Whether remaking it is known to lose nothing, so that the original can go on with its stack of tasks.
    [[nodiscard]] static bool is_plain(const std::exception_ptr& error, const std::exception_ptr& remade);

private:
    struct named_type {
        pooled_string name;
        error_type type;
    };

    pooled_vector<named_type> defined_; // each before its bases
};

} // namespace coframe::detail
