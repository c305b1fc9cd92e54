#pragma once

#include "../format/json_port.hpp"
#include "../records/record.hpp"

#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/detail/waits/gate_state.hpp>
#include <coframe/detail/waits/mailbox.hpp>

namespace coframe::detail {

/// The gate of an acquire or an opened(), and the hold that the former has given.
class gate_asset final : public record_asset {
public:
    explicit gate_asset(gate_state& gate) noexcept : gate_(&gate) {}

    void watch(gate_claim& claim) noexcept { held_.push_back(claim); }

    [[nodiscard]] sort what() const noexcept override { return sort::gate; }
    [[nodiscard]] bool is_alive() const noexcept override { return !held_.empty(); }
    [[nodiscard]] owned_json describe() const override;

private:
    ref<gate_state> gate_;
    list<gate_claim, unsaved> held_; // it leaves by being destroyed
};

/// The scope of a callee, whose pace a load cannot restore unless it is a saved one.
class scope_asset final : public record_asset {
public:
    explicit scope_asset(scope_state& home) noexcept : home_(&home) {}

    [[nodiscard]] scope_state& home() const noexcept { return *home_; }

    [[nodiscard]] sort what() const noexcept override { return sort::scope; }
    [[nodiscard]] bool is_alive() const noexcept override { return false; }
    [[nodiscard]] owned_json describe() const override { return nlohmann::json(pace_of(*home_)); }

private:
    ref<scope_state> home_;
};

/// A subscription, with the values in its queue.
class subscription_asset final : public record_asset {
public:
    subscription_asset(mailbox& box, void (*carry)(value_port&), known_types types) noexcept
        : box_(&box), carry_(carry), types_(types) {}

    /// Queues what describe() gave.
    void fill(const nlohmann::json& saved) const;

    [[nodiscard]] sort what() const noexcept override { return sort::subscription; }
    [[nodiscard]] bool is_alive() const noexcept override { return box_->is_shared(); }
    [[nodiscard]] owned_json describe() const override;

private:
    ref<mailbox> box_;
    void (*carry_)(value_port&);
    known_types types_;
};

} // namespace coframe::detail
