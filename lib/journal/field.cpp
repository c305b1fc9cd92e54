#include "field.hpp"

#include "limits.hpp"

#include <coframe/journal.hpp>

#include <algorithm>
#include <stdexcept>

namespace coframe::detail {

template <class Read>
auto save_field::checked(Read read) const {
    try {
        return read();
    } catch (const std::domain_error& wrong) {
        refuse(wrong.what());
    }
}

std::string save_field::path() const {
    if (!parent_) return {};
    return parent_->path() + '/' + (parent_->value_->is_array() ? std::to_string(index_) : std::string{key_});
}

void save_field::refuse(const std::string& why) const {
    throw journal_error("coframe: the save is damaged" + (parent_ ? " at " + path() : "") + ": " + why);
}

std::optional<save_field> save_field::find(std::string_view key) const {
    if (!value_->is_object()) refuse("expected an object");
    const auto found = value_->find(key);
    if (found == value_->end()) return std::nullopt;
    return save_field{*found, *this, found.key(), 0};
}

save_field save_field::at(std::string_view key) const {
    const std::optional<save_field> found = find(key);
    if (!found) refuse('"' + std::string{key} + "\" is missing");
    return *found;
}

void save_field::allow_only(std::span<const std::string_view> keys) const {
    if (!value_->is_object()) refuse("expected an object");
    for (auto member = value_->begin(); member != value_->end(); ++member)
        if (std::find(keys.begin(), keys.end(), member.key()) == keys.end())
            refuse('"' + excerpt(member.key()) + "\" does not belong there");
}

std::size_t save_field::count(std::size_t fewest, std::size_t most) const {
    return checked([&] { return array_in(*value_, fewest, most).size(); });
}

save_field save_field::item(std::size_t index) const noexcept {
    return {(*value_)[index], *this, {}, index};
}

std::int64_t save_field::whole(std::int64_t least, std::int64_t most) const {
    return checked([&] { return signed_in(*value_, least, most); });
}

double save_field::number(double largest) const {
    return checked([&] { return number_in(*value_, largest); });
}

bool save_field::flag() const {
    if (!value_->is_boolean()) refuse("expected true or false");
    return value_->get<bool>();
}

const std::string& save_field::text() const {
    if (!value_->is_string()) refuse("expected a string");
    return value_->get_ref<const std::string&>();
}

const nlohmann::json& save_field::value() const {
    if (value_->is_structured())
        if (std::optional<json_flaw> flaw = find_flaw(*value_, most_levels)) {
            flaw->path.insert(0, path());
            flaw->raise("the save");
        }
    return *value_;
}

} // namespace coframe::detail
