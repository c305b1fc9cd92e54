#pragma once

#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/waits/parts.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

// The way of a wait's values into a save and out of it. The core knows no format: a recorder supplies the
// port.

namespace coframe::detail {

/// Stands for a type, by its address. A plug-in may have a second one, which has the same signature.
struct type_tag {
    const char* (*signature)() noexcept;
};

template <class T>
const char* signature_with() noexcept {
#if defined(_MSC_VER) && !defined(__clang__)
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

/// It is not const, so that no linker takes those of two types for one.
template <class T>
inline constinit type_tag tag_of{signature_with<T>};

/// A place in a tree of values, which a wait's carry() writes or reads. What cannot be read throws.
class value_port {
public:
    enum class mode : std::uint8_t {
        check,  // it only learns the types
        locate, // it only learns the address that a tween changes
        write,
        read,
    };

    explicit value_port(mode how) noexcept : direction(how) {}
    value_port(const value_port&) = delete;

    // Each of these writes its argument, or reads into it.
    virtual void carry_null() = 0;
    virtual void carry(bool& value) = 0;
    virtual void carry(std::int64_t& value, std::int64_t least, std::int64_t most) = 0;
    virtual void carry(std::uint64_t& value, std::uint64_t most) = 0;
    virtual void carry(double& value, double largest) = 0;
    virtual void carry(std::string_view& text) = 0;
    virtual void carry_size(std::size_t& count, std::size_t fewest, std::size_t most) = 0; // of a list

    virtual void enter(std::size_t index) = 0;
    virtual void enter(const char* key) = 0;
    virtual void leave() noexcept = 0;
    [[nodiscard]] virtual bool has(const char* key) const noexcept = 0;

    /// For a check: the wait has a value of that type, which is not built in.
    virtual void require(const type_tag& type) noexcept = 0;

    // These use the game's own definition of a type. They give false or null if it has none.
    [[nodiscard]] virtual bool write_defined(const type_tag& type, const void* value) = 0;
    [[nodiscard]] virtual ref<counted> read_defined(const type_tag& type, bool is_built_in) = 0;

    /// For a read: whether that member is what `write` makes of `value`.
    [[nodiscard]] virtual bool is_same(const char* key, void (*write)(value_port&, const void*),
                                       const void* value) = 0;

    const mode direction;
    bool has_value = false;        // a check has met a result
    bool is_over = false;          // the animation has ended, so only a local that it has set matters
    bool is_local = false;         // its value lies in the script's own frames
    bool has_other_target = false; // than it had in the save
    const void* place = nullptr;   // what locate has found
    const counted* item = nullptr; // the parcel to write
    ref<counted> loaded;           // the parcel that has been read

protected:
    ~value_port() = default;
};

} // namespace coframe::detail
