#include "json_port.hpp"

#include "limits.hpp"

#include <coframe/assert.hpp>
#include <coframe/detail/support/floats.hpp>

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace coframe::detail {

using nlohmann::json;

bool have_same_name(const type_tag& a, const type_tag& b) noexcept {
    const std::string_view name = a.signature();
    if (name != b.signature()) return false;
    // Compilers spell a type with no linkage with one of these, after the function's own parentheses.
    const std::string_view type = name.substr(std::min(name.find_first_of("[<"), name.size()));
    return type.find("anonymous") == name.npos && type.find("unnamed") == name.npos &&
           type.find("::<") == name.npos && type.find(")::") == name.npos;
}

std::string name_of(const type_tag& type) {
    std::string_view name = type.signature();
    if (const std::size_t start = name.find("T = "); start != name.npos && name.ends_with(']'))
        name = name.substr(start + 4, name.size() - start - 5);
    return excerpt(name);
}

json write_built_in(void (*write)(value_port&, const void*), const void* value) {
    json_port port{value_port::mode::write, {}};
    write(port, value);
    return port.take().take();
}

void read_built_in(const json& saved, void (*read)(value_port&, void*), void* value) {
    json_port port{saved, {}};
    read(port, value);
}

void defined_types::define(type_finder types) {
    if (std::find(finders_.begin(), finders_.end(), types) == finders_.end()) finders_.push_back(types);
}

const type_codec* defined_types::find(const type_tag& wanted, bool by_name) const noexcept {
    for (auto next = finders_.rbegin(); next != finders_.rend(); ++next)
        if (const type_codec* found = (*next)(wanted, by_name)) return found;
    return nullptr;
}

const type_codec* known_types::find(const type_tag& wanted) const noexcept {
    for (const bool by_name : {false, true}) {
        if (const type_codec* found = own ? own(wanted, by_name) : nullptr) return found;
        if (const type_codec* found = game->find(wanted, by_name)) return found;
    }
    return nullptr;
}

json& json_port::target() noexcept {
    COFRAME_ASSERT(writes());
    return path_.empty() ? *written_
                         : const_cast<json&>(*path_.back()); // NOLINT(*-const-cast): it is written_'s
}

void json_port::carry_null() {
    if (!writes()) require_null(source());
}

void json_port::carry(bool& value) {
    if (writes())
        target() = value;
    else
        value = source().get<bool>();
}

void json_port::carry(std::int64_t& value, std::int64_t least, std::int64_t most) {
    if (writes())
        target() = value;
    else
        value = signed_in(source(), least, most);
}

void json_port::carry(std::uint64_t& value, std::uint64_t most) {
    if (writes())
        target() = value;
    else
        value = unsigned_in(source(), most);
}

void json_port::carry(double& value, double largest) {
    using limits = std::numeric_limits<double>;
    if (writes() && is_finite(value)) {
        target() = value;
    } else if (writes()) {
        target() = is_nan(value) ? "nan" : value < 0 ? "-inf" : "inf";
    } else if (const auto* word = source().get_ptr<const std::string*>();
               word && (*word == "nan" || *word == "inf" || *word == "-inf")) {
        value = *word == "nan"   ? limits::quiet_NaN()
                : *word == "inf" ? limits::infinity()
                                 : -limits::infinity();
    } else {
        value = number_in(source(), largest);
    }
}

void json_port::carry(std::string_view& text) {
    if (writes() && size_as_json(text)) {
        target() = text;
    } else if (writes()) {
        std::size_t count = text.size();
        carry_size(count, 0, count);
        for (std::size_t at = 0; at < count; ++at) target()[at] = static_cast<unsigned char>(text[at]);
    } else if (source().is_array()) {
        bytes_.clear();
        for (const json& byte : source()) bytes_.push_back(static_cast<char>(unsigned_in(byte, UINT8_MAX)));
        text = bytes_;
    } else {
        text = source().get_ref<const std::string&>();
    }
}

void json_port::carry_size(std::size_t& count, std::size_t fewest, std::size_t most) {
    if (!writes()) {
        count = array_in(source(), fewest, most).size();
        return;
    }
    target() = json(json::value_t::array);
    target().get_ref<json::array_t&>().resize(count);
}

void json_port::enter(std::size_t index) {
    path_.push_back(&(writes() ? target() : source()).at(index));
}

void json_port::enter(const char* key) {
    if (writes()) {
        if (target().is_null()) target() = json(json::value_t::object);
        return path_.push_back(&target().get_ref<json::object_t&>()[key]);
    }
    if (!has(key)) {
        lacks_key_ = path_.empty();
        throw std::domain_error(std::string{"it has no \""} + key + '"');
    }
    path_.push_back(&source()[key]);
}

bool json_port::has(const char* key) const noexcept {
    const auto* members = source().get_ptr<const json::object_t*>();
    return members &&
           std::any_of(members->begin(), members->end(), [&](auto& one) { return one.first == key; });
}

void json_port::require(const type_tag& type) noexcept {
    if (!types_.find(type)) unknown_ = &type;
}

bool json_port::write_defined(const type_tag& type, const void* value) {
    const type_codec* codec = types_.find(type);
    if (codec) target().swap(*codec->write(value));
    has_defined_ = has_defined_ || codec;
    return codec != nullptr;
}

ref<counted> json_port::read_defined(const type_tag& type, bool is_built_in) {
    const type_codec* codec = types_.find(type);
    if (!codec && (!is_built_in || source().is_string()))
        throw std::domain_error("call define_type<" + name_of(type) + ">() to read it");
    if (!codec) return {};
    if (!is_built_in) return codec->read(source());

    // It may have been saved before the game defined it. An enum that is saved by name would take that number
    // for its first value.
    try {
        ref<counted> value = codec->read(source());
        return !source().is_number() || codec->write(codec->value_in(*value))->is_number() ? value
                                                                                           : ref<counted>{};
    } catch (const json::exception&) {
        return {};
    }
}

bool json_port::is_same(const char* key, void (*write)(value_port&, const void*), const void* value) {
    json_port own{mode::write, types_};
    write(own, value);
    return has(key) && source()[key] == *own.written_;
}

} // namespace coframe::detail
