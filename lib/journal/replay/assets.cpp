#include "assets.hpp"

namespace coframe::detail {
namespace {

constexpr value_name queue_name{"queue of a subscription"};

} // namespace

owned_json gate_asset::describe() const {
    owned_json state = nlohmann::json::array();
    state.append(nlohmann::json(is_alive()));
    state.append(nlohmann::json(gate_->hold_count()));
    return state;
}

void subscription_asset::fill(const nlohmann::json& saved) const {
    if (saved.is_null()) return;
    if (!saved.is_array()) refuse_to_read(queue_name, "expected an array");
    for (const nlohmann::json& value : saved) {
        json_port port{value, types_};
        port.run(queue_name, carry_);
        box_->make_room();
        box_->push(std::move(port.loaded));
    }
}

owned_json subscription_asset::describe() const {
    if (!is_alive()) return {};
    owned_json values = nlohmann::json::array();
    box_->for_each([&](const counted* item) {
        json_port port{value_port::mode::write, types_};
        port.item = item;
        port.run(queue_name, carry_);
        values.append(port.take());
    });
    check_value(*values, queue_name);
    return values;
}

} // namespace coframe::detail
