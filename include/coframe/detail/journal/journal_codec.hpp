#pragma once

#include <coframe/detail/journal/owned_json.hpp>
#include <coframe/detail/waits/carry.hpp>
#include <coframe/race.hpp>
#include <coframe/waits.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

// How types are written in a save. These are not specialisations of nlohmann::adl_serializer, which would
// clash with those that many programs have for std::optional and std::variant.

namespace coframe::detail {

// Each throws, and says what it found, unless `saved` is such a value.
std::int64_t signed_in(const nlohmann::json& saved, std::int64_t least, std::int64_t most);
std::uint64_t unsigned_in(const nlohmann::json& saved, std::uint64_t most);
double number_in(const nlohmann::json& saved, double largest);
const nlohmann::json::array_t& array_in(const nlohmann::json& saved, std::size_t fewest, std::size_t most);
void require_null(const nlohmann::json& saved);

template <class T>
concept has_json = std::is_constructible_v<nlohmann::json, const T&> &&
                   requires(const nlohmann::json& saved) { saved.template get<T>(); };

template <class T>
struct json_codec;

/// nlohmann::json would read 300.5 as 44 into an enum of bytes, or into a set of them.
template <class T>
void check_numbers([[maybe_unused]] const nlohmann::json& saved) {
    if constexpr (std::is_enum_v<T>) {
        using whole = std::underlying_type_t<T>;
        if (saved.is_number())
            static_cast<void>(
                json_codec<std::conditional_t<std::is_same_v<whole, bool>, unsigned char, whole>>::read(
                    saved));
    } else if constexpr (saved_number<T> && !std::is_same_v<T, bool>) {
        static_cast<void>(json_codec<T>::read(saved));
    } else if constexpr (requires { std::tuple_size<T>::value; }) {
        if (!saved.is_array() || saved.size() != std::tuple_size_v<T>) return;
        [&]<std::size_t... I>(std::index_sequence<I...>) {
            (check_numbers<std::remove_cv_t<std::tuple_element_t<I, T>>>(saved[I]), ...);
        }(std::make_index_sequence<std::tuple_size_v<T>>{});
    } else if constexpr (requires { typename T::mapped_type; }) {
        for (const nlohmann::json& item : saved) {
            const bool is_pair = saved.is_array() && item.is_array() && item.size() == 2;
            if (is_pair) check_numbers<typename T::key_type>(item[0]);
            if (is_pair || saved.is_object())
                check_numbers<typename T::mapped_type>(is_pair ? item[1] : item);
        }
    } else if constexpr (
        requires {
            typename T::allocator_type;
            typename T::value_type;
        } && !requires { typename T::object_t; }) {
        if (saved.is_array())
            for (const nlohmann::json& item : saved) check_numbers<typename T::value_type>(item);
    }
}

template <class T>
struct json_codec {
    static_assert(!std::is_pointer_v<std::decay_t<T>> && !std::is_same_v<T, std::string_view>,
                  "coframe: a save cannot hold a pointer or a view; use a std::string, an index or an id");
    static_assert(
        has_json<T>,
        "coframe: a save cannot hold this type; give it to_json and from_json, or use one that has them");

    static nlohmann::json write(const T& value) { return nlohmann::json(value); }

    static T read(const nlohmann::json& saved) {
        check_numbers<T>(saved);
        return saved.template get<T>();
    }
};

// A struct of up to four numbers needs no functions. It is saved as a plain wait would save it.
[[nodiscard]] nlohmann::json write_built_in(void (*write)(value_port&, const void*), const void* value);
void read_built_in(const nlohmann::json& saved, void (*read)(value_port&, void*), void* value);

template <saved_parts T>
    requires(!has_json<T>)
struct json_codec<T> {
    static nlohmann::json write(const T& value) {
        return write_built_in(
            [](value_port& port, const void* own) { carry_parts(port, *static_cast<const T*>(own)); },
            &value);
    }

    static T read(const nlohmann::json& saved) {
        T value{};
        read_built_in(
            saved, [](value_port& port, void* own) { *static_cast<T*>(own) = carry_parts(port, T{}); },
            &value);
        return value;
    }
};

/// Stricter than nlohmann::json, which would read 1.5 as 1 and 300 as a byte.
template <class T>
    requires(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>)
struct json_codec<T> {
    static_assert(!std::is_same_v<T, long double>, "coframe: a save cannot hold a long double; use a double");

    static nlohmann::json write(T value) { return nlohmann::json(+value); }

    static T read(const nlohmann::json& saved) {
        using limits = std::numeric_limits<T>;
        if constexpr (std::is_floating_point_v<T>)
            return static_cast<T>(number_in(saved, (limits::max)()));
        else if constexpr (std::is_signed_v<T>)
            return static_cast<T>(signed_in(saved, (limits::min)(), (limits::max)()));
        else
            return static_cast<T>(unsigned_in(saved, (limits::max)()));
    }
};

/// A save sorts the keys of an object, so one with another order lists them in a further member.
template <std::same_as<nlohmann::ordered_json> T>
struct json_codec<T> {
    static constexpr const char* order_key = "coframe_order";

    static nlohmann::json write(const T& value) {
        if (!value.is_structured()) return nlohmann::json(value);
        owned_json whole = value.is_array() ? nlohmann::json::array() : nlohmann::json::object();
        owned_json keys = nlohmann::json::array();
        for (const auto& item : value.items()) {
            value.is_array() ? whole.append(write(item.value())) : whole.put(item.key(), write(item.value()));
            if (value.is_object()) keys.append(nlohmann::json(item.key()));
        }
        if (value.contains(order_key)) throw std::domain_error("the key coframe_order is taken");
        if (!std::is_sorted(keys->begin(), keys->end())) whole.put(order_key, std::move(keys));
        return whole.take();
    }

    static T read(const nlohmann::json& saved) {
        if (!saved.is_structured()) return T(saved);
        T whole = saved.is_array() ? T::array() : T::object();
        if (saved.contains(order_key))
            for (const nlohmann::json& key : array_in(saved[order_key], 0, SIZE_MAX))
                if (saved.contains(key.get<std::string>())) whole[key.get<std::string>()] = nullptr;
        for (const auto& item : saved.items()) {
            if (saved.is_array()) whole.push_back(read(item.value()));
            if (saved.is_object() && item.key() != order_key) whole[item.key()] = read(item.value());
        }
        return whole;
    }
};

template <>
struct json_codec<std::monostate> {
    static nlohmann::json write(std::monostate) { return nullptr; }

    static std::monostate read(const nlohmann::json& saved) {
        require_null(saved);
        return {};
    }
};

/// An array of one item or none, since null may be the value itself.
template <class T>
struct json_codec<std::optional<T>> {
    static nlohmann::json write(const std::optional<T>& value) {
        owned_json items = nlohmann::json::array();
        if (value) items.append(json_codec<T>::write(*value));
        return items.take();
    }

    static std::optional<T> read(const nlohmann::json& saved) {
        const auto& items = array_in(saved, 0, 1);
        if (items.empty()) return std::nullopt;
        return std::optional<T>{std::in_place, json_codec<T>::read(items.front())};
    }
};

/// Values of mixed types, as an array.
template <class Whole, class... T>
struct row_codec {
    static nlohmann::json write_row(const T&... values) {
        owned_json items = nlohmann::json::array();
        (items.append(json_codec<T>::write(values)), ...);
        return items.take();
    }

    static Whole read(const nlohmann::json& saved) {
        return read_row(array_in(saved, sizeof...(T), sizeof...(T)), std::index_sequence_for<T...>{});
    }

    template <std::size_t... I>
    static Whole read_row([[maybe_unused]] const nlohmann::json::array_t& items, std::index_sequence<I...>) {
        return Whole{json_codec<T>::read(items[I])...};
    }
};

template <class... T>
struct json_codec<std::tuple<T...>> : row_codec<std::tuple<T...>, T...> {
    static nlohmann::json write(const std::tuple<T...>& row) {
        return std::apply(json_codec::write_row, row);
    }
};

template <class A, class B>
struct json_codec<std::pair<A, B>> : row_codec<std::pair<A, B>, A, B> {
    static nlohmann::json write(const std::pair<A, B>& row) { return std::apply(json_codec::write_row, row); }
};

template <>
struct json_codec<tick_info> : row_codec<tick_info, std::uint64_t, float> {
    static nlohmann::json write(tick_info tick) { return write_row(tick.frame, tick.delta); }
};

template <class T>
struct json_codec<race_result<T>> : row_codec<race_result<T>, std::size_t, T> {
    static nlohmann::json write(const race_result<T>& won) {
        return json_codec::write_row(won.index, won.value);
    }
};

template <>
struct json_codec<race_result<>> : row_codec<race_result<>, std::size_t> {
    static nlohmann::json write(race_result<> won) { return write_row(won.index); }
};

/// Its index and then its value.
template <class... T>
struct json_codec<std::variant<T...>> {
    static nlohmann::json write(const std::variant<T...>& value) {
        const auto row = [&]<class Held>(const Held& held) {
            return row_codec<void, std::size_t, Held>::write_row(value.index(), held);
        };
        return std::visit(row, value);
    }

    static std::variant<T...> read(const nlohmann::json& saved) {
        const auto& items = array_in(saved, 2, 2);
        return read_as<0>(unsigned_in(items[0], sizeof...(T) - 1), items[1]);
    }

    template <std::size_t I>
    static std::variant<T...> read_as([[maybe_unused]] std::uint64_t index, const nlohmann::json& saved) {
        if constexpr (I + 1 < sizeof...(T))
            if (index != I) return read_as<I + 1>(index, saved);
        using held = std::variant_alternative_t<I, std::variant<T...>>;
        return std::variant<T...>{std::in_place_index<I>, json_codec<held>::read(saved)};
    }
};

// These containers are written as nlohmann::json would, but their items may be of the types above.

template <class Sequence>
struct sequence_codec {
    static nlohmann::json write(const Sequence& values) {
        owned_json items = nlohmann::json::array();
        for (auto&& value : values) items.append(json_codec<typename Sequence::value_type>::write(value));
        return items.take();
    }
};

template <class T>
struct json_codec<std::vector<T>> : sequence_codec<std::vector<T>> {
    static std::vector<T> read(const nlohmann::json& saved) {
        std::vector<T> values;
        for (const auto& item : array_in(saved, 0, SIZE_MAX)) values.push_back(json_codec<T>::read(item));
        return values;
    }
};

template <std::default_initializable T, std::size_t Size>
struct json_codec<std::array<T, Size>> : sequence_codec<std::array<T, Size>> {
    static std::array<T, Size> read(const nlohmann::json& saved) {
        std::array<T, Size> values{};
        auto item = array_in(saved, Size, Size).begin();
        for (T& value : values) value = json_codec<T>::read(*item++);
        return values;
    }
};

template <class T>
struct json_codec<std::map<std::string, T>> {
    static nlohmann::json write(const std::map<std::string, T>& values) {
        owned_json members = nlohmann::json::object();
        for (const auto& [key, value] : values) members.put(key, json_codec<T>::write(value));
        return members.take();
    }

    static std::map<std::string, T> read(const nlohmann::json& saved) {
        std::map<std::string, T> values;
        for (const auto& [key, member] : saved.get_ref<const nlohmann::json::object_t&>())
            values.emplace(key, json_codec<T>::read(member));
        return values;
    }
};

} // namespace coframe::detail
