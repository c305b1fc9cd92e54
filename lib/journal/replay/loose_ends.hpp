#pragma once

#include "../format/field.hpp"

#include <coframe/detail/waits/gate_state.hpp>
#include <coframe/detail/waits/mailbox.hpp>

#include <cstdint>
#include <optional>

namespace coframe::detail {

/// The channels, subscriptions and holds on gates that a saved script has got past its journal. A save cannot
/// bring them back, but it notes enough to tell whether the replay has. Each leaves by being destroyed.
class loose_ends {
public:
    void add(mailbox& subscription) noexcept { subscriptions_.push_back(subscription); }
    void add(gate_claim* claim) noexcept; // null for a try that has failed, which a replay may not

    /// These two use the keys "holds" and "unsaved_values" of a script's object.
    void write(nlohmann::json::object_t& fields, bool is_replaying) const;
    void read(const save_field& saved);

    // After the replay.
    [[nodiscard]] bool has_unsaved_values() const noexcept;
    [[nodiscard]] bool has_other_holds() const noexcept;
    void forget_save() noexcept;

private:
    [[nodiscard]] std::int64_t count_holds() const noexcept;

    list<mailbox, unsaved> subscriptions_;
    list<gate_claim, unsaved> holds_;
    bool uses_holds_ = false;

    // As loaded.
    bool had_values_ = false;
    std::optional<std::int64_t> had_holds_;
};

} // namespace coframe::detail
