#include "saved_error.hpp"

#include "limits.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/journal_error.hpp>

#include <algorithm>
#include <any>
#include <array>
#include <filesystem>
#include <functional>
#include <future>
#include <ios>
#include <new>
#include <optional>
#include <regex>
#include <stdexcept>
#include <system_error>
#include <typeinfo>
#include <variant>

namespace coframe::detail {
namespace {

/// For types whose constructors do not take the whole message.
template <class Error>
class reworded final : public Error {
public:
    reworded(const Error& plain, const std::string& message) : Error(plain), message_(message) {}
    [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

private:
    std::runtime_error message_; // a string whose copies cannot throw
};

template <class Error>
std::exception_ptr with_message(const Error& plain, const std::string& message) {
    if (message == plain.what()) return std::make_exception_ptr(plain);
    return std::make_exception_ptr(reworded<Error>{plain, message});
}

/// One of the standard's types of exception.
struct standard_type {
    std::string_view name;

    /// Gives the error's code, which is 0 for most types, or nothing if it is not of this type.
    std::optional<int> (*match)(const std::exception& error);
    std::exception_ptr (*make)(const std::string& message, int code);
};

std::error_code in_generic(int code) {
    return {code, std::generic_category()};
}

template <class Error>
int code_of([[maybe_unused]] const Error& error) {
    if constexpr (std::is_same_v<Error, std::filesystem::filesystem_error>)
        return error.code().default_error_condition().value();
    else if constexpr (std::is_same_v<Error, std::system_error> || std::is_same_v<Error, std::future_error>)
        return error.code().value();
    else if constexpr (std::is_same_v<Error, std::regex_error>)
        return static_cast<int>(error.code());
    else
        return 0;
}

template <class Error>
std::exception_ptr make_standard(const std::string& message, [[maybe_unused]] int code) {
    if constexpr (std::is_same_v<Error, std::filesystem::filesystem_error>)
        return with_message(Error{"", in_generic(code)}, message);
    else if constexpr (std::is_same_v<Error, std::system_error>)
        return with_message(Error{in_generic(code)}, message);
    else if constexpr (std::is_same_v<Error, std::future_error>)
        return with_message(Error{static_cast<std::future_errc>(std::clamp(code, 1, 4))}, message);
    else if constexpr (std::is_same_v<Error, std::regex_error>)
        return with_message(Error{static_cast<std::regex_constants::error_type>(std::clamp(code, 0, 15))},
                            message);
    else if constexpr (std::is_same_v<Error, std::ios_base::failure>)
        return with_message(Error{""}, message);
    else if constexpr (std::is_constructible_v<Error, const std::string&>)
        return std::make_exception_ptr(Error{message});
    else
        return with_message(Error{}, message);
}

/// Without RTTI a type can be told only by catching it. The caller is handling the exception.
template <class Error>
std::optional<int> match_standard([[maybe_unused]] const std::exception& error) {
#if defined(__cpp_rtti) || defined(_CPPRTTI)
    const auto* known = dynamic_cast<const Error*>(&error);
    return known ? std::optional{code_of(*known)} : std::nullopt;
#else
    try {
        throw;
    } catch (const Error& known) {
        return code_of(known);
    } catch (...) {
        return std::nullopt;
    }
#endif
}

template <class Error>
constexpr standard_type standard(std::string_view name) noexcept {
    return {name, match_standard<Error>, make_standard<Error>};
}

/// Each stands before its bases.
constexpr std::array standard_types{
    standard<std::invalid_argument>("std::invalid_argument"),
    standard<std::domain_error>("std::domain_error"),
    standard<std::length_error>("std::length_error"),
    standard<std::out_of_range>("std::out_of_range"),
    standard<std::future_error>("std::future_error"),
    standard<std::logic_error>("std::logic_error"),
    standard<std::range_error>("std::range_error"),
    standard<std::overflow_error>("std::overflow_error"),
    standard<std::underflow_error>("std::underflow_error"),
    standard<journal_error>("coframe::journal_error"),
    standard<std::regex_error>("std::regex_error"),
    standard<std::ios_base::failure>("std::ios_base::failure"),
    standard<std::filesystem::filesystem_error>("std::filesystem::filesystem_error"),
    standard_type{"std::system_error/system",
                  [](const std::exception& error) {
                      const std::optional<int> code = match_standard<std::system_error>(error);
                      const bool is_own =
                          code && static_cast<const std::system_error&>(error).code().category() ==
                                      std::system_category();
                      return is_own ? code : std::nullopt;
                  },
                  [](const std::string& message, int code) {
                      return with_message(std::system_error{code, std::system_category()}, message);
                  }},
    standard<std::system_error>("std::system_error"),
    standard<std::bad_array_new_length>("std::bad_array_new_length"),
    standard<std::bad_alloc>("std::bad_alloc"),
    standard<std::bad_any_cast>("std::bad_any_cast"),
    standard<std::bad_cast>("std::bad_cast"),
    standard<std::bad_typeid>("std::bad_typeid"),
    standard<std::bad_exception>("std::bad_exception"),
    standard<std::bad_optional_access>("std::bad_optional_access"),
    standard<std::bad_variant_access>("std::bad_variant_access"),
    standard<std::bad_function_call>("std::bad_function_call"),
    standard<std::bad_weak_ptr>("std::bad_weak_ptr"),
};

void describe_as_standard(const std::exception_ptr& error, saved_error& saved) {
    try {
        std::rethrow_exception(error);
    } catch (const std::exception& known) {
        saved.message = as_utf8(known.what());
        for (const standard_type& type : standard_types) {
            const std::optional<int> code = type.match(known);
            if (!code) continue;
            saved.type = type.name;
            saved.code = *code;
            return;
        }
    } catch (...) {
        saved.message = "an exception that is not a std::exception";
    }
}

const standard_type* standard_type_named(std::string_view name) noexcept {
    for (const standard_type& type : standard_types)
        if (type.name == name) return &type;
    return nullptr;
}

} // namespace

void error_types::define(std::string_view name, error_type type, bool replaces) {
    const auto has_name = [&](const named_type& known) { return known.name == name; };
    if (replaces) std::erase_if(defined_, has_name);
    if (name.empty() || standard_type_named(name) || std::any_of(defined_.begin(), defined_.end(), has_name))
        bad_value("an error cannot be defined as '" + excerpt(name) + "': the name is empty or taken");
    const std::exception_ptr sample = type.make("");
    const auto is_base = [&](const named_type& known) { return known.type.catches(sample); };
    defined_.insert(std::find_if(defined_.begin(), defined_.end(), is_base), {pooled_string{name}, type});
}

ref<saved_error> error_types::describe(const std::exception_ptr& error) const {
    ref<saved_error> saved{new saved_error};
    describe_as_standard(error, *saved);
    const auto catches = [&](const named_type& known) { return known.type.catches(error); };
    if (const auto found = std::find_if(defined_.begin(), defined_.end(), catches); found != defined_.end()) {
        saved->type = found->name;
        saved->code = 0;
    }
    return saved;
}

std::exception_ptr error_types::remake(const saved_error& saved) const {
    const std::string message{saved.message};
    for (const named_type& known : defined_)
        if (known.name == saved.type) return known.type.make(message);
    const standard_type* standard = standard_type_named(saved.type);
    return standard ? standard->make(message, saved.code) : error_with<std::runtime_error>(message);
}

bool error_types::is_plain([[maybe_unused]] const std::exception_ptr& error,
                           [[maybe_unused]] const std::exception_ptr& remade) {
#if defined(__cpp_rtti) || defined(_CPPRTTI)
    using identity = std::pair<const std::type_info*, std::string>;
    const auto identify = [](const std::exception_ptr& thrown) -> identity {
        try {
            std::rethrow_exception(thrown);
        } catch (const std::exception& known) {
            return {&typeid(known), known.what()};
        } catch (...) {
            return {&typeid(void), ""};
        }
    };
    const identity before = identify(error);
    const identity after = identify(remade);
    return *before.first == *after.first && before.second == after.second;
#else
    return false;
#endif
}

} // namespace coframe::detail
