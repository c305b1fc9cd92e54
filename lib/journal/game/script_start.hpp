#pragma once

#include "../format/containers.hpp"
#include "../format/field.hpp"

#include <coframe/detail/journal/owned_json.hpp>

#include <string_view>

namespace coframe::detail {

/// What a spawn is given. ensure() knows a script by all three together.
struct script_start {
    /// From the members "kind", "scope" and "arguments" of an object, which write() sets.
    [[nodiscard]] static script_start read(const save_field& saved);
    void write(owned_json& saved) const;

    pooled_string kind;
    pooled_string scope;
    owned_json arguments;
};

/// By kind first. Optional arguments that are empty count as left out, since a patch may have added them.
struct start_order {
    [[nodiscard]] bool operator()(const script_start& a, const script_start& b) const noexcept;
    [[nodiscard]] bool operator()(const script_start* a, const script_start* b) const noexcept {
        return (*this)(*a, *b);
    }
};

/// The scripts that a playthrough has had, as far as ensure() may ask: those that it has started itself, and
/// the first spawn without arguments of each kind, which a patch may turn into an ensure.
class start_history {
public:
    [[nodiscard]] static start_history read(const save_field& saved);
    [[nodiscard]] owned_json write() const;

    [[nodiscard]] bool has(const script_start& start) const noexcept { return starts_.contains(start); }
    [[nodiscard]] bool has_kind(std::string_view kind) const noexcept { return kinds_.contains(kind); }

    void add(const script_start& start);
    void remove(const script_start& start) noexcept { starts_.erase(start); }
    void note_spawn(const script_start& start);

private:
    pooled_set<script_start, start_order> starts_;
    pooled_set<pooled_string, std::less<>> kinds_;
};

} // namespace coframe::detail
