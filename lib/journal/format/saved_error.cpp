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

struct standard_type {
    std::string_view name;
    std::exception_ptr (*make)(const std::string& message, int code);
};

template <class Error>
std::exception_ptr make_standard(const std::string& message, int) {
    if constexpr (std::is_constructible_v<Error, const std::string&>)
        return std::make_exception_ptr(Error{message});
    else
        return with_message(Error{}, message);
}

std::error_code in_generic(int code) {
    return {code, std::generic_category()};
}

constexpr std::array<standard_type, 25> standard_types{{
    {"std::logic_error", make_standard<std::logic_error>},
    {"std::invalid_argument", make_standard<std::invalid_argument>},
    {"std::domain_error", make_standard<std::domain_error>},
    {"std::length_error", make_standard<std::length_error>},
    {"std::out_of_range", make_standard<std::out_of_range>},
    {"std::range_error", make_standard<std::range_error>},
    {"std::overflow_error", make_standard<std::overflow_error>},
    {"std::underflow_error", make_standard<std::underflow_error>},
    {"coframe::journal_error", make_standard<journal_error>},
    {"std::bad_alloc", make_standard<std::bad_alloc>},
    {"std::bad_array_new_length", make_standard<std::bad_array_new_length>},
    {"std::bad_cast", make_standard<std::bad_cast>},
    {"std::bad_any_cast", make_standard<std::bad_any_cast>},
    {"std::bad_typeid", make_standard<std::bad_typeid>},
    {"std::bad_exception", make_standard<std::bad_exception>},
    {"std::bad_optional_access", make_standard<std::bad_optional_access>},
    {"std::bad_variant_access", make_standard<std::bad_variant_access>},
    {"std::bad_function_call", make_standard<std::bad_function_call>},
    {"std::bad_weak_ptr", make_standard<std::bad_weak_ptr>},
    {"std::system_error",
     [](const std::string& message, int code) {
         return with_message(std::system_error{in_generic(code)}, message);
     }},
    {"std::system_error/system",
     [](const std::string& message, int code) {
         return with_message(std::system_error{code, std::system_category()}, message);
     }},
    {"std::ios_base::failure",
     [](const std::string& message, int) { return with_message(std::ios_base::failure{""}, message); }},
    {"std::filesystem::filesystem_error",
     [](const std::string& message, int code) {
         return with_message(std::filesystem::filesystem_error{"", in_generic(code)}, message);
     }},
    {"std::future_error",
     [](const std::string& message, int code) {
         return with_message(std::future_error{static_cast<std::future_errc>(std::clamp(code, 1, 4))},
                             message);
     }},
    {"std::regex_error",
     [](const std::string& message, int code) {
         const auto known = static_cast<std::regex_constants::error_type>(std::clamp(code, 0, 15));
         return with_message(std::regex_error{known}, message);
     }},
}};

saved_error as_standard(const std::exception_ptr& error) {
    const auto as = [](const char* type, const std::exception& known, int code = 0) {
        return saved_error{{}, pooled_string{as_utf8(known.what())}, type, code};
    };
    // clang-format off
    try { std::rethrow_exception(error); }
    catch (const std::invalid_argument& e) { return as("std::invalid_argument", e); }
    catch (const std::domain_error& e) { return as("std::domain_error", e); }
    catch (const std::length_error& e) { return as("std::length_error", e); }
    catch (const std::out_of_range& e) { return as("std::out_of_range", e); }
    catch (const std::future_error& e) { return as("std::future_error", e, e.code().value()); }
    catch (const std::logic_error& e) { return as("std::logic_error", e); }
    catch (const std::range_error& e) { return as("std::range_error", e); }
    catch (const std::overflow_error& e) { return as("std::overflow_error", e); }
    catch (const std::underflow_error& e) { return as("std::underflow_error", e); }
    catch (const journal_error& e) { return as("coframe::journal_error", e); }
    catch (const std::regex_error& e) { return as("std::regex_error", e, static_cast<int>(e.code())); }
    catch (const std::ios_base::failure& e) { return as("std::ios_base::failure", e); }
    catch (const std::filesystem::filesystem_error& e) {
        return as("std::filesystem::filesystem_error", e, e.code().default_error_condition().value());
    }
    catch (const std::system_error& e) {
        const bool of_system = e.code().category() == std::system_category();
        return as(of_system ? "std::system_error/system" : "std::system_error", e, e.code().value());
    }
    catch (const std::bad_array_new_length& e) { return as("std::bad_array_new_length", e); }
    catch (const std::bad_alloc& e) { return as("std::bad_alloc", e); }
    catch (const std::bad_any_cast& e) { return as("std::bad_any_cast", e); }
    catch (const std::bad_cast& e) { return as("std::bad_cast", e); }
    catch (const std::bad_typeid& e) { return as("std::bad_typeid", e); }
    catch (const std::bad_exception& e) { return as("std::bad_exception", e); }
    catch (const std::bad_optional_access& e) { return as("std::bad_optional_access", e); }
    catch (const std::bad_variant_access& e) { return as("std::bad_variant_access", e); }
    catch (const std::bad_function_call& e) { return as("std::bad_function_call", e); }
    catch (const std::bad_weak_ptr& e) { return as("std::bad_weak_ptr", e); }
    catch (const std::exception& e) { return as("", e); }
    catch (...) { return {{}, "an exception that is not a std::exception", "", 0}; }
    // clang-format on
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

saved_error error_types::describe(const std::exception_ptr& error) const {
    saved_error saved = as_standard(error);
    const auto catches = [&](const named_type& known) { return known.type.catches(error); };
    if (const auto found = std::find_if(defined_.begin(), defined_.end(), catches); found != defined_.end()) {
        saved.type = found->name;
        saved.code = 0;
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
