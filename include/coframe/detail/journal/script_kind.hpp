#pragma once

#include <coframe/detail/journal/owned_json.hpp>
#include <coframe/detail/scheduler/call_site.hpp>
#include <coframe/journal.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

// From a function that is defined, and the arguments of a spawn or a save, to a script's task.

namespace coframe::detail {

/// The path of a saved scope, and the place of the call that it is given to.
struct scope_path {
    template <std::convertible_to<std::string_view> Text>
    scope_path(const Text& path, call_site at = {}) noexcept : text(path), where(at) {}

    std::string_view text;
    call_site where;
};

/// Text is saved as a std::string, however it is passed.
template <class T>
using saved_argument = std::conditional_t<std::is_same_v<std::decay_t<T>, std::string_view> ||
                                              std::is_same_v<std::decay_t<T>, const char*> ||
                                              std::is_same_v<std::decay_t<T>, char*>,
                                          std::string, std::decay_t<T>>;

template <class... Args>
owned_json write_arguments(const Args&... args) {
    owned_json written = nlohmann::json::array();
    (written.append(write_value<saved_argument<Args>>(static_cast<const saved_argument<Args>&>(args),
                                                      {"argument of a spawn"})),
     ...);
    return written;
}

/// Throws journal_error unless there is an argument for each parameter, but for optional ones at the end.
void check_arguments(const nlohmann::json& arguments, std::initializer_list<bool> are_optional,
                     value_name name);

template <class T>
struct argument_reader {
    static constexpr bool is_optional = false;
    static T read(const nlohmann::json& all, std::size_t index, value_name name) {
        return read_value<T>(all[index], name);
    }
};

/// It may be left out, or be given as the value itself.
template <class T>
struct argument_reader<std::optional<T>> {
    static constexpr bool is_optional = true;
    static std::optional<T> read(const nlohmann::json& all, std::size_t index, value_name name) {
        if (index >= all.size()) return std::nullopt;
        if (all[index].is_array()) return read_value<std::optional<T>>(all[index], name);
        return std::optional<T>{std::in_place, read_value<T>(all[index], name)};
    }
};

template <class... T>
std::tuple<T...> read_arguments(const nlohmann::json& arguments, value_name name) {
    check_arguments(arguments, {argument_reader<T>::is_optional...}, name);
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return std::tuple<T...>{argument_reader<T>::read(arguments, I, name)...};
    }(std::index_sequence_for<T...>{});
}

class script_kind : public counted {
public:
    /// A task that has not begun. Throws journal_error if the arguments do not fit. The kind and the journal
    /// must outlive the task.
    [[nodiscard]] virtual task<> make(journal& progress, const nlohmann::json& arguments,
                                      value_name name) = 0;
};

COFRAME_DETAIL_BEGIN_LOCAL_FRAME

template <class F, bool TakesJournal, class Saved, class... Params>
task<> run_kind(F& function, [[maybe_unused]] journal& progress, Saved arguments) {
    const auto call = [&](auto&... each) -> decltype(auto) {
        const auto pass = []<class Param>(std::type_identity<Param>, auto& value) -> decltype(auto) {
            if constexpr (std::is_same_v<Param, const char*>)
                return value.c_str();
            else if constexpr (std::is_lvalue_reference_v<Param>)
                return (value);
            else
                return std::move(value);
        };
        static_cast<void>(pass);
        if constexpr (TakesJournal)
            return std::invoke(function, progress, pass(std::type_identity<Params>{}, each)...);
        else
            return std::invoke(function, pass(std::type_identity<Params>{}, each)...);
    };
    auto body = coframe::as_task(std::apply(call, arguments));
    co_await std::move(body);
}

COFRAME_DETAIL_END_LOCAL_FRAME

// In a default argument, g++ 11 takes this type for F itself.
template <class F>
struct signature_of {
    using type = decltype(std::function{std::declval<F>()});
};

template <class F, bool TakesJournal, class Made, class... Params>
class defined_kind final : public script_kind {
    static_assert(awaitable<Made>, "coframe: a saved script's function returns a task");
    using saved = std::tuple<saved_argument<Params>...>;

public:
    defined_kind(F function, call_site where) : function_(std::move(function)), where_(where) {}

    [[nodiscard]] task<> make(journal& progress, const nlohmann::json& arguments, value_name name) override {
        saved values = read_arguments<saved_argument<Params>...>(arguments, name);
        return hide("saved script",
                    run_kind<F, TakesJournal, saved, Params...>(function_, progress, std::move(values)),
                    where_);
    }

private:
    F function_;
    call_site where_;
};

template <class F, class Signature = typename signature_of<F>::type>
struct kind_of;

template <class F, class Made, class... Params>
struct kind_of<F, std::function<Made(Params...)>> {
    using type = defined_kind<F, false, Made, Params...>;
};

template <class F, class Made, class... Params>
struct kind_of<F, std::function<Made(journal&, Params...)>> {
    using type = defined_kind<F, true, Made, Params...>;
};

} // namespace coframe::detail
