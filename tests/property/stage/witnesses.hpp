#pragma once

#include "../program.hpp"

#include <coframe/observer.hpp>

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace property::stage {

/// A value that counts its instances, and loses its number when it is moved from.
struct token {
    explicit token(int number = 0) noexcept : value(number) { ++alive; }
    token(const token& other) noexcept : token(other.value) {}
    token(token&& other) noexcept : token(std::exchange(other.value, -2)) {}
    token& operator=(const token&) = delete;
    ~token() { --alive; }

    static inline int alive = 0;
    int value;
};

/// Checks that each value sent is either received once, in its order, or still in its channel.
class channel_ledger {
public:
    explicit channel_ledger(std::vector<std::string>& complaints) : complaints_(complaints) {}

    void sent(std::size_t channel, int value) { queues_[channel].push_back(value); }

    void received(int value) {
        const auto queue = std::ranges::find_if(
            queues_, [&](const auto& each) { return !each.empty() && each.front() == value; });
        if (queue == queues_.end())
            complaints_.emplace_back("a value was received twice, or out of order");
        else
            queue->erase(queue->begin());
    }

    /// The old queue is kept, since receivers that were ready still get their values.
    void renewed(std::size_t channel) { queues_.push_back(std::exchange(queues_[channel], {})); }

    void expect_queued(std::size_t channel, std::size_t size) {
        if (queues_[channel].size() != size) complaints_.emplace_back("a channel lost or gained a value");
    }

private:
    std::vector<std::string>& complaints_;
    std::vector<std::vector<int>> queues_{pair_count};
};

/// Checks that turns nest, and that each script starts at most once and ends once.
class turn_checker : public coframe::observer {
public:
    explicit turn_checker(std::vector<std::string>& complaints) : complaints_(complaints) {}

    void on_tick_begin(std::uint64_t) override { expect(turns_.empty(), "a tick began inside a turn"); }
    void on_tick_end(std::uint64_t) override { expect(turns_.empty(), "a tick ended inside a turn"); }

    void on_start(const coframe::script_info& script) override {
        expect(started_.insert(script.id).second, "a script started twice");
        on_resume(script);
    }

    void on_resume(const coframe::script_info& script) override {
        expect(!ended_.contains(script.id) && !is_in_turn(script), "a script resumed that was not suspended");
        turns_.push_back(script.id);
    }

    void on_suspend(const coframe::script_info& script) override {
        expect(!turns_.empty() && turns_.back() == script.id, "turns did not nest");
        std::erase(turns_, script.id);
    }

    void on_end(const coframe::script_info& script, coframe::script_state) override {
        expect(ended_.insert(script.id).second, "a script ended twice");
        if (is_in_turn(script)) on_suspend(script);
    }

    void expect_all_ended() {
        expect(turns_.empty() && std::ranges::includes(ended_, started_), "a script started and never ended");
    }

private:
    [[nodiscard]] bool is_in_turn(const coframe::script_info& script) const {
        return std::ranges::count(turns_, script.id) != 0;
    }

    void expect(bool holds, const char* otherwise) {
        if (!holds) complaints_.emplace_back(otherwise);
    }

    std::vector<std::string>& complaints_;
    std::vector<std::uint64_t> turns_;
    std::set<std::uint64_t> started_;
    std::set<std::uint64_t> ended_;
};

} // namespace property::stage
