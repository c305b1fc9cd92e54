#pragma once

#include <coframe/detail/journal/journal_codec.hpp>
#include <coframe/detail/journal/owned_json.hpp>
#include <coframe/detail/waits/value_port.hpp>

// How a game's own types get from a plain wait, which knows no JSON, into a save.

namespace coframe::detail {

struct type_codec {
    const type_tag* type;
    owned_json (*write)(const void* value);
    ref<counted> (*read)(const nlohmann::json& saved);
    const void* (*value_in)(counted& read);
};

/// Whether two tags are of one type, though a plug-in may have made one of them. Types with no linkage may
/// share a name, so theirs says nothing.
[[nodiscard]] bool have_same_name(const type_tag& a, const type_tag& b) noexcept;

/// Gives the codec of a type, or null if that is not among those which it knows.
using type_finder = const type_codec* (*)(const type_tag& wanted, bool by_name) noexcept;

template <class T>
inline constexpr type_codec codec_of{
    &tag_of<T>,
    [](const void* value) { return owned_json{json_codec<T>::write(*static_cast<const T*>(value))}; },
    [](const nlohmann::json& saved) { return ref<counted>{new parcel<T>{json_codec<T>::read(saved)}}; },
    [](counted& read) -> const void* { return std::addressof(parcel<T>::in(read)); }};

/// Its find() knows T or, if a wait takes that apart by itself, the types in it.
template <class T>
struct types_in {
    static const type_codec* find([[maybe_unused]] const type_tag& wanted,
                                  [[maybe_unused]] bool by_name) noexcept {
        if constexpr (std::is_void_v<T> || std::is_arithmetic_v<T> || std::is_same_v<T, std::string>)
            return nullptr;
        else if constexpr (!std::is_move_constructible_v<T> || alignof(T) > block_alignment)
            return nullptr;
        else
            return (by_name ? have_same_name(tag_of<T>, wanted) : &tag_of<T> == &wanted) ? &codec_of<T>
                                                                                         : nullptr;
    }
};

template <class... T>
struct types_in_each {
    static const type_codec* find([[maybe_unused]] const type_tag& wanted,
                                  [[maybe_unused]] bool by_name) noexcept {
        const type_codec* found = nullptr;
        static_cast<void>(((found = types_in<std::remove_const_t<T>>::find(wanted, by_name)) || ...));
        return found;
    }
};

template <class T>
struct types_in<std::optional<T>> : types_in_each<T> {};
template <class... T>
struct types_in<std::tuple<T...>> : types_in_each<T...> {};
template <class A, class B>
struct types_in<std::pair<A, B>> : types_in_each<A, B> {};
template <class... T>
struct types_in<std::variant<T...>> : types_in_each<T...> {};

} // namespace coframe::detail
