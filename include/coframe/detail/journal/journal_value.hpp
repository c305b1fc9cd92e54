#pragma once

#include <coframe/detail/journal/journal_codec.hpp>

#include <nlohmann/json.hpp>

#include <exception>
#include <optional>
#include <string_view>

// The way of every value into a save and out of it, with errors that name the value.

namespace coframe::detail {

/// Which value it is: the `role`, such as "result", of a step, or else of the journal.
struct value_name {
    const char* role;
    std::optional<std::string_view> step = {};
};

// Both throw journal_error.
[[noreturn]] void refuse_to_write(value_name name, const char* reason);
[[noreturn]] void refuse_to_read(value_name name, const char* reason);

/// Refuses what would not come back from text, such as NaN, and what is past a limit.
void check_value(const nlohmann::json& value, value_name name);

template <class T>
nlohmann::json write_value(const T& value, value_name name) {
    owned_json written;
    try {
        written = json_codec<T>::write(value);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        refuse_to_write(name, error.what());
    }
    check_value(*written, name);
    return written.take();
}

template <class T>
T read_value(const nlohmann::json& saved, value_name name) {
    try {
        return json_codec<T>::read(saved);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        refuse_to_read(name, error.what());
    }
}

} // namespace coframe::detail
