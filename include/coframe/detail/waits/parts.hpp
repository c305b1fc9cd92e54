#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

// Finds the numbers that a user's type is made of. Structured bindings would be shorter, but on a type that
// does not suit them, such as one with an anonymous union, they are an error that no concept can catch.

namespace coframe::detail {

inline constexpr std::size_t most_parts = 4;

template <class T>
concept number = std::is_arithmetic_v<T>;

/// A vector like glm's, with a static length() and an index.
template <class T>
concept indexed_parts = number<typename T::value_type> && requires(T& vector) {
    { vector[T::length()] } -> std::same_as<typename T::value_type&>;
    typename std::bool_constant<(T::length() > 0)>; // with GLM_FORCE_INTRINSICS it is no constant
    requires T::length() <= 4;
};

/// The size of a member that is a number. Static members and bit-fields do not fit.
template <number Part, class T>
std::integral_constant<std::size_t, sizeof(Part)> part_size(Part T::*);

template <class T, auto... Members>
concept made_of = (decltype(detail::part_size(Members))::value + ...) == sizeof(T);

template <class T>
concept xy_parts = made_of<T, &T::x, &T::y>;
template <class T>
concept xyz_parts = made_of<T, &T::x, &T::y, &T::z>;
template <class T>
concept xyzw_parts = made_of<T, &T::x, &T::y, &T::z, &T::w>;
template <class T>
concept rgb_parts = made_of<T, &T::r, &T::g, &T::b>;
template <class T>
concept rgba_parts = made_of<T, &T::r, &T::g, &T::b, &T::a>;

/// A class that is nothing but public members with the usual names. It may have constructors.
template <class T>
concept named_parts = xy_parts<T> || xyz_parts<T> || xyzw_parts<T> || rgb_parts<T> || rgba_parts<T>;

/// Where an aggregate's numbers lie, if each has its natural alignment.
struct part_layout {
    std::size_t end = 0;
    std::size_t integer_bytes = 0;

    template <number Part>
    constexpr std::size_t place() noexcept {
        const std::size_t offset = (end + alignof(Part) - 1) / alignof(Part) * alignof(Part);
        end = offset + sizeof(Part);
        if (std::integral<Part>) integer_bytes += sizeof(Part);
        return offset;
    }
};

/// In an aggregate's braces, it initialises the next number with `make(Part{})`.
template <class Make>
struct part_maker {
    Make* make;

    template <number Part>
    constexpr operator Part() const {
        return (*make)(Part{});
    }
};

struct part_counter {
    template <class Part>
    constexpr Part operator()(Part zero) noexcept {
        layout.place<Part>();
        return zero;
    }

    part_layout layout;
};

struct any_member {
    template <class Member>
    operator Member() const;
};

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wmissing-braces"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

/// How many numbers an aggregate's braces take, or 0 if they take more than `most_parts`, or anything else.
template <class T, class... Makers>
constexpr std::size_t count_parts() noexcept {
    using next = part_maker<part_counter>;
    if constexpr (sizeof...(Makers) < most_parts && requires { T{Makers{}..., next{}}; })
        return count_parts<T, Makers..., next>();
    else if constexpr (requires { T{Makers{}..., any_member{}}; } || requires { T{Makers{}..., next{}}; })
        return 0;
    else
        return sizeof...(Makers);
}

template <class T, class Make, std::size_t... Index>
constexpr T make_from_parts(Make& make, std::index_sequence<Index...>) {
    return T{(static_cast<void>(Index), part_maker<Make>{&make})...};
}

#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif

template <class T>
constexpr part_layout layout_of() {
    part_counter counter;
    static_cast<void>(detail::make_from_parts<T>(counter, std::make_index_sequence<count_parts<T>()>{}));
    return counter.layout;
}

/// A plain struct of numbers. The last two tests keep out bit-fields and members that are packed or spread.
template <class T>
concept plain_parts =
    std::is_class_v<T> && std::is_aggregate_v<T> && std::is_trivially_copyable_v<T> &&
    (count_parts<T>() > 0) && requires {
        typename std::integral_constant<std::size_t,
                                        layout_of<T>().end>; // a member may be a class that takes anything

        requires(layout_of<T>().end + alignof(T) - 1) / alignof(T) * alignof(T) == sizeof(T);
        requires layout_of<T>().integer_bytes != sizeof(T) || std::has_unique_object_representations_v<T>;
    };

/// A number counts as its own one part.
template <class T>
concept has_parts = number<T> || indexed_parts<T> || named_parts<T> || plain_parts<T>;

template <class T>
constexpr bool find_integer_part() noexcept {
    if constexpr (number<T>)
        return std::integral<T>;
    else if constexpr (indexed_parts<T>)
        return std::integral<typename T::value_type>;
    else if constexpr (plain_parts<T>)
        return layout_of<T>().integer_bytes > 0;
    else if constexpr (xy_parts<T> || xyz_parts<T> || xyzw_parts<T>)
        return std::integral<decltype(T::x)> || std::integral<decltype(T::y)>;
    else
        return std::integral<decltype(T::r)>;
}

template <class T>
concept has_integer_parts = has_parts<T> && find_integer_part<T>();

/// The value whose every part is `combine(a's part, b's part)`. The calls are always in the same order.
template <has_parts T, class Combine>
T zip_parts(const T& a, const T& b, Combine combine) {
    if constexpr (number<T>) {
        return combine(a, b);
    } else if constexpr (indexed_parts<T>) {
        T made = a;
        for (decltype(T::length()) i = 0; i < T::length(); ++i) made[i] = combine(a[i], b[i]);
        return made;
    } else if constexpr (xy_parts<T> || xyz_parts<T> || xyzw_parts<T>) {
        T made = a;
        made.x = combine(a.x, b.x);
        made.y = combine(a.y, b.y);
        if constexpr (!xy_parts<T>) made.z = combine(a.z, b.z);
        if constexpr (xyzw_parts<T>) made.w = combine(a.w, b.w);
        return made;
    } else if constexpr (named_parts<T>) {
        T made = a;
        made.r = combine(a.r, b.r);
        made.g = combine(a.g, b.g);
        made.b = combine(a.b, b.b);
        if constexpr (rgba_parts<T>) made.a = combine(a.a, b.a);
        return made;
    } else {
        part_layout layout;
        auto next = [&]<class Part>(Part of_a) -> Part {
            Part of_b = of_a;
            const std::size_t offset = layout.place<Part>();
            std::memcpy(&of_a, &reinterpret_cast<const char&>(a) + offset, sizeof(Part));
            std::memcpy(&of_b, &reinterpret_cast<const char&>(b) + offset, sizeof(Part));
            return combine(of_a, of_b);
        };
        return detail::make_from_parts<T>(next, std::make_index_sequence<count_parts<T>()>{});
    }
}

/// Whether `test(a's part, b's part)` holds for every part.
template <has_parts T, class Test>
bool all_parts(const T& a, const T& b, Test test) {
    bool holds = true;
    static_cast<void>(detail::zip_parts(a, b, [&](auto of_a, auto of_b) {
        holds = holds && test(of_a, of_b);
        return of_a;
    }));
    return holds;
}

} // namespace coframe::detail
