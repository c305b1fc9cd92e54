#pragma once

#include <coframe/detail/waits/value_port.hpp>

#include <concepts>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

// The types that a save can hold with no help from the game, and what a wait's carry() is made of. Tuples and
// variants are known by their shape, so that no wait has to include their headers.

namespace coframe::detail {

/// check() names the types that are not built in, put() writes a value, and get() reads one.
template <class T>
struct carried {
    static void check(value_port& port) noexcept { port.require(tag_of<T>); }
    static void put(value_port& port, const T& value) {
        static_cast<void>(port.write_defined(tag_of<T>, &value));
    }
    static T get(value_port& port) { return std::move(parcel<T>::in(*port.read_defined(tag_of<T>, false))); }
};

template <class T>
void put_at(value_port& port, std::size_t index, const T& value) {
    port.enter(index);
    carried<T>::put(port, value);
    port.leave();
}

template <class T>
T get_at(value_port& port, std::size_t index) {
    port.enter(index);
    T value = carried<T>::get(port);
    port.leave();
    return value;
}

inline std::size_t carry_list(value_port& port, std::size_t fewest, std::size_t most) {
    std::size_t count = most;
    port.carry_size(count, fewest, most);
    return count;
}

template <class T>
concept saved_number = number<T> && !std::same_as<T, long double>;

template <saved_number T>
T carry_number(value_port& port, T value) {
    using limits = std::numeric_limits<T>;
    if constexpr (std::same_as<T, bool>) {
        port.carry(value);
        return value;
    } else if constexpr (std::floating_point<T>) {
        auto wide = static_cast<double>(value);
        port.carry(wide, static_cast<double>((limits::max)()));
        return static_cast<T>(wide);
    } else if constexpr (std::is_signed_v<T>) {
        auto wide = static_cast<std::int64_t>(+value);
        port.carry(wide, +(limits::min)(), +(limits::max)());
        return static_cast<T>(wide);
    } else {
        auto wide = static_cast<std::uint64_t>(value);
        port.carry(wide, (limits::max)());
        return static_cast<T>(wide);
    }
}

template <saved_number T>
struct carried<T> {
    static void check(value_port&) noexcept {}
    static void put(value_port& port, T value) { carry_number(port, value); }
    static T get(value_port& port) { return carry_number(port, T{}); }
};

template <>
struct carried<std::string> {
    static void check(value_port&) noexcept {}
    static void put(value_port& port, std::string_view text) { port.carry(text); }

    static std::string get(value_port& port) {
        std::string_view text;
        port.carry(text);
        return std::string{text};
    }
};

/// A struct of up to four numbers. One whose members have the usual names is saved with those.
template <class T>
concept saved_parts = has_parts<T> && !number<T> && std::default_initializable<T>;

template <saved_parts T>
T carry_parts(value_port& port, const T& value) {
    constexpr bool has_names = named_parts<T>;
    if constexpr (!has_names) {
        std::size_t count = 0;
        static_cast<void>(detail::all_parts(value, value, [&](auto, auto) { return ++count != 0; }));
        carry_list(port, count, count);
    }
    std::size_t index = 0;
    return detail::zip_parts(value, value, [&]<class Part>(Part part, Part) {
        const char key[2]{(rgb_parts<T> || rgba_parts<T> ? "rgba" : "xyzw")[index]};
        has_names ? port.enter(key) : port.enter(index);
        ++index;
        using saved = std::conditional_t<saved_number<Part>, Part, double>;
        const auto result = static_cast<Part>(carry_number(port, static_cast<saved>(part)));
        port.leave();
        return result;
    });
}

template <class T>
concept saved_tag = std::is_empty_v<T> && std::is_aggregate_v<T> && std::default_initializable<T>;

/// The game's own definition comes first, so that it can save an enum by name.
template <class T>
    requires std::is_enum_v<T> || saved_parts<T> || saved_tag<T>
struct carried<T> {
    static void check(value_port&) noexcept {}

    static void put(value_port& port, const T& value) {
        if (!port.write_defined(tag_of<T>, &value)) static_cast<void>(carry_built_in(port, value));
    }

    static T get(value_port& port) {
        const ref<counted> defined = port.read_defined(tag_of<T>, true);
        return defined ? parcel<T>::in(*defined) : carry_built_in(port, T{});
    }

    static T carry_built_in(value_port& port, const T& value) {
        if constexpr (std::is_enum_v<T>) {
            return static_cast<T>(carry_number(port, static_cast<std::underlying_type_t<T>>(value)));
        } else if constexpr (saved_parts<T>) {
            return carry_parts(port, value);
        } else {
            port.carry_null();
            return value;
        }
    }
};

template <class T>
struct carried<std::optional<T>> {
    static void check(value_port& port) noexcept { carried<T>::check(port); }

    static void put(value_port& port, const std::optional<T>& value) {
        carry_list(port, 0, value ? 1 : 0);
        if (value) put_at(port, 0, *value);
    }

    static std::optional<T> get(value_port& port) {
        if (carry_list(port, 0, 1) == 0) return std::nullopt;
        return std::optional<T>{std::in_place, get_at<T>(port, 0)};
    }
};

template <class T>
concept changeable = std::is_object_v<T> && !std::is_const_v<T> && !std::is_array_v<T>;

template <class T>
concept tuple_like = !has_parts<T> && requires { std::tuple_size<T>::value; };

/// Lets `get<I>(value)` be found by argument-dependent lookup.
template <class>
void get() = delete;

template <std::size_t I, class T>
const auto& item_of(const T& whole) {
    return get<I>(whole);
}

template <template <class...> class Tuple, changeable... T>
    requires tuple_like<Tuple<T...>> && std::constructible_from<Tuple<T...>, T...> &&
             (std::tuple_size<Tuple<T...>>::value == sizeof...(T)) && (!std::is_aggregate_v<Tuple<T...>>) &&
             requires(Tuple<T...>& whole) { whole.swap(whole); }
struct carried<Tuple<T...>> {
    static void check([[maybe_unused]] value_port& port) noexcept { (carried<T>::check(port), ...); }

    static void put(value_port& port, const Tuple<T...>& whole) {
        carry_list(port, sizeof...(T), sizeof...(T));
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (put_at(port, I, detail::item_of<I>(whole)), ...);
        }(std::index_sequence_for<T...>{});
    }

    static Tuple<T...> get(value_port& port) {
        carry_list(port, sizeof...(T), sizeof...(T));
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return Tuple<T...>{get_at<T>(port, I)...};
        }(std::index_sequence_for<T...>{});
    }
};

template <template <class...> class Variant, changeable... T>
    requires requires(const Variant<T...>& whole) { whole.valueless_by_exception(); }
struct carried<Variant<T...>> {
    static void check(value_port& port) noexcept { (carried<T>::check(port), ...); }

    static void put(value_port& port, const Variant<T...>& whole) {
        carry_list(port, 2, 2);
        put_at(port, 0, whole.index());
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            ((whole.index() == I ? put_at(port, 1, detail::item_of<I>(whole)) : void()), ...);
        }(std::index_sequence_for<T...>{});
    }

    static Variant<T...> get(value_port& port) {
        carry_list(port, 2, 2);
        std::uint64_t index = 0;
        port.enter(std::size_t{0});
        port.carry(index, sizeof...(T) - 1);
        port.leave();
        std::optional<Variant<T...>> whole;
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            ((index == I ? void(whole.emplace(std::in_place_index<I>, get_at<T>(port, 1))) : void()), ...);
        }(std::index_sequence_for<T...>{});
        return std::move(*whole);
    }
};

/// The carry() of a wait whose result is a parcel: port.item is written, or port.loaded is read.
template <class T>
void carry_parcel([[maybe_unused]] value_port& port) {
    if constexpr (!std::is_void_v<T>) {
        using plain = carried<std::remove_const_t<T>>;
        port.has_value = true;
        if (port.direction == value_port::mode::write)
            plain::put(port, static_cast<const parcel<T>*>(port.item)->value);
        else if (port.direction == value_port::mode::read)
            port.loaded = ref<counted>{new parcel<T>{plain::get(port)}};
        else
            plain::check(port);
    }
}

template <class T>
void carry_member(value_port& port, const char* key, T& value) {
    if (port.direction == value_port::mode::check) return carried<T>::check(port);
    port.enter(key);
    if (port.direction == value_port::mode::write)
        carried<T>::put(port, value);
    else
        value = carried<T>::get(port);
    port.leave();
}

// The rest is for animations.

[[nodiscard]] inline bool carries_progress(const value_port& port) noexcept {
    return port.direction != value_port::mode::locate && !port.is_over;
}

template <class T>
void carry_field(value_port& port, const char* key, T& value) {
    if (carries_progress(port)) carry_member(port, key, value);
}

/// For a value that the animation sets when it starts.
template <class T>
void carry_start(value_port& port, const char* key, std::optional<T>& value) {
    if (!carries_progress(port)) return;
    if (port.direction == value_port::mode::check) return carried<T>::check(port);
    if (port.direction == value_port::mode::write) return carry_member(port, key, *value);
    port.enter(key);
    value.emplace(carried<T>::get(port));
    port.leave();
}

/// For a read: whether the member has that value.
template <class T>
[[nodiscard]] bool is_as_saved(value_port& port, const char* key, const T& value) {
    return port.is_same(
        key, [](value_port& copy, const void* own) { carried<T>::put(copy, *static_cast<const T*>(own)); },
        &value);
}

/// The saved target counts, because a script may work out its own from a value that has moved since.
template <class T>
void carry_target(value_port& port, T& target) {
    if (port.direction == value_port::mode::read && !port.is_over)
        port.has_other_target = !is_as_saved(port, "to", target);
    carry_field(port, "to", target);
}

/// The value that a tween changes. It is saved only if it is a local, which nothing else would bring back.
template <class Accessor>
void carry_place(value_port& port, Accessor& find) {
    if (port.direction == value_port::mode::locate)
        port.place = &reinterpret_cast<const char&>(find());
    else if (port.direction == value_port::mode::read ? port.has("local") : port.is_local)
        carry_member(port, "local", find());
}

} // namespace coframe::detail
