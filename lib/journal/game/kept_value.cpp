#include <coframe/detail/journal/kept_value.hpp>

#include <string>

namespace coframe::detail {

const nlohmann::json& member_in(const nlohmann::json& saved, const char* key, value_name name) {
    if (!saved.contains(key)) refuse_to_read(name, (std::string{"it has no \""} + key + '"').c_str());
    return saved[key];
}

void refill(mailbox& box, mailbox& from) {
    box.reset();
    while (from.size() != 0) {
        box.make_room();
        box.push(from.pop());
    }
    if (from.is_closed()) box.close();
}

} // namespace coframe::detail
