#pragma once

#include <coframe/detail/journal/journal_value.hpp>
#include <coframe/detail/waits/mailbox.hpp>

// The values in a channel that is kept, as an array.

namespace coframe::detail {

template <class T>
nlohmann::json write_parcels(const mailbox& box, value_name name) {
    owned_json values = nlohmann::json::array();
    box.for_each([&](counted* item) { values.append(write_value(parcel<T>::in(*item), name)); });
    check_value(*values, name);
    return values.take();
}

/// Adds what write_parcels() wrote.
template <class T>
void read_parcels(const nlohmann::json& values, mailbox& box, value_name name) {
    if (!values.is_array()) refuse_to_read(name, "expected an array");
    for (const nlohmann::json& value : values) {
        box.make_room();
        box.push(ref<counted>{new parcel<T>{read_value<T>(value, name)}});
    }
}

} // namespace coframe::detail
