#include "field.hpp"

#include "limits.hpp"

#include <coframe/detail/journal/journal_codec.hpp>
#include <coframe/journal_error.hpp>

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
    std::string whole;
    for (const save_field* part = this; part->parent_; part = part->parent_)
        whole.insert(0, '/' + (part->parent_->value_->is_array() ? std::to_string(part->index_)
                                                                 : excerpt(part->key_)));
    return whole;
}

void save_field::refuse(const std::string& why) const {
    throw journal_error("coframe: the save is damaged" + (parent_ ? " at " + path() : "") + ": " + why);
}

std::optional<save_field> save_field::find(std::string_view key) const {
    if (!value_->is_object()) refuse("expected an object");
    // The objects of the format are small, and most keys differ in length, so this beats a search.
    for (const auto& [name, member] : *value_->get_ptr<const nlohmann::json::object_t*>())
        if (name == key) return save_field{member, *this, name, 0};
    return std::nullopt;
}

save_field save_field::at(std::string_view key) const {
    const std::optional<save_field> found = find(key);
    if (!found) refuse('"' + std::string{key} + "\" is missing");
    return *found;
}

void save_field::allow_only(std::initializer_list<std::string_view> keys) const {
    if (!value_->is_object()) refuse("expected an object");
    for (const auto& member : *value_->get_ptr<const nlohmann::json::object_t*>())
        if (std::find(keys.begin(), keys.end(), member.first) == keys.end())
            refuse('"' + excerpt(member.first) + "\" does not belong there");
}

bool save_field::has_flag(std::string_view key) const {
    const std::optional<save_field> found = find(key);
    return found && found->flag();
}

const nlohmann::json::object_t& save_field::members() const {
    if (!value_->is_object()) refuse("expected an object");
    return value_->get_ref<const nlohmann::json::object_t&>();
}

save_field save_field::member(const nlohmann::json::object_t::value_type& one) const noexcept {
    return {one.second, *this, one.first, 0};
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
