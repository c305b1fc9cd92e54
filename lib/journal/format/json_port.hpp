#pragma once

#include "containers.hpp"

#include <coframe/detail/journal/journal_value.hpp>
#include <coframe/detail/journal/type_codec.hpp>

#include <string>

namespace coframe::detail {

/// The types that a game has defined or keeps.
class defined_types {
public:
    void define(type_finder types);
    [[nodiscard]] const type_codec* find(const type_tag& wanted, bool by_name) const noexcept;

private:
    pooled_vector<type_finder> finders_; // the last counts first, since it is the newest code
};

/// The types that one wait may carry: its game's, and those in the result of its own name or of its step.
struct known_types {
    [[nodiscard]] const type_codec* find(const type_tag& wanted) const noexcept;

    const defined_types* game;
    type_finder own = nullptr;
};

/// The name of a type as the compiler spells it, for a message.
[[nodiscard]] std::string name_of(const type_tag& type);

/// Carries a wait's values to JSON or from it, in the same forms as json_codec. NaN, infinities and text that
/// is not UTF-8 get forms of their own, since a plain wait has no way to refuse them.
class json_port final : public value_port {
public:
    /// For a check, to locate, or to write.
    json_port(mode how, known_types types) noexcept : value_port(how), types_(types) {}

    /// To read.
    json_port(const nlohmann::json& saved, known_types types) noexcept
        : value_port(mode::read), types_(types), saved_(&saved) {}

    /// Calls `work(*this)`. Throws journal_error, with that name, if a value cannot be written or does not
    /// fit.
    template <class Carry>
    void run(value_name name, Carry work) {
        try {
            work(*this);
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) {
            direction == mode::read ? refuse_to_read(name, error.what())
                                    : refuse_to_write(name, error.what());
        }
        if (written_->is_structured() || has_defined_) check_value(*written_, name);
    }

    /// After a check: a type that has no codec, or null.
    [[nodiscard]] const type_tag* unknown_type() const noexcept { return unknown_; }

    /// After a read that has thrown: whether what it read was another kind of wait's.
    [[nodiscard]] bool lacks_key() const noexcept { return lacks_key_; }

    [[nodiscard]] owned_json take() noexcept { return std::move(written_); }

    void carry_null() override;
    void carry(bool& value) override;
    void carry(std::int64_t& value, std::int64_t least, std::int64_t most) override;
    void carry(std::uint64_t& value, std::uint64_t most) override;
    void carry(double& value, double largest) override;
    void carry(std::string_view& text) override;
    void carry_size(std::size_t& count, std::size_t fewest, std::size_t most) override;
    void enter(std::size_t index) override;
    void enter(const char* key) override;
    void leave() noexcept override { path_.pop_back(); }
    [[nodiscard]] bool has(const char* key) const noexcept override;
    void require(const type_tag& type) noexcept override;
    [[nodiscard]] bool write_defined(const type_tag& type, const void* value) override;
    [[nodiscard]] ref<counted> read_defined(const type_tag& type, bool is_built_in) override;
    [[nodiscard]] bool is_same(const char* key, void (*write)(value_port&, const void*),
                               const void* value) override;

private:
    [[nodiscard]] bool writes() const noexcept { return direction == mode::write; }
    [[nodiscard]] const nlohmann::json& source() const noexcept {
        return path_.empty() ? *saved_ : *path_.back();
    }
    [[nodiscard]] nlohmann::json& target() noexcept;

    known_types types_;
    const nlohmann::json* saved_ = nullptr;
    owned_json written_;
    pooled_vector<const nlohmann::json*> path_;
    pooled_string bytes_; // the last text that was not UTF-8
    const type_tag* unknown_ = nullptr;
    bool has_defined_ = false;
    bool lacks_key_ = false;
};

} // namespace coframe::detail
