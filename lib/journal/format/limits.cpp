#include "limits.hpp"

#include "containers.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/detail/support/floats.hpp>
#include <coframe/journal_error.hpp>

#include <algorithm>
#include <array>
#include <istream>

namespace coframe::detail {
namespace {

using nlohmann::json;

constexpr const char* too_large = "is over the limit of 64 MiB";
constexpr const char* too_deep = "is nested past the limit of 256 levels";

constexpr std::size_t longest_number = 26;
constexpr std::size_t longest_escape = 6;

bool is_ascii(std::string_view text) noexcept {
    unsigned bits = 0;
    for (const char letter : text) bits |= static_cast<unsigned char>(letter);
    return bits < 0x80;
}

/// Walks a value, and counts the bytes that it has as text without indentation. It keeps its own stack,
/// since some platforms have little. Unless it `is_exact`, it takes the most that each part could have.
class flaw_finder {
public:
    flaw_finder(unsigned levels, bool is_exact) noexcept : levels_(levels), is_exact_(is_exact) {}

    std::optional<json_flaw> search(const json& whole) {
        for (const json* value = &whole; value && !flaw_; value = flaw_ ? nullptr : next()) look_at(*value);
        if (!flaw_) return std::nullopt;
        json_flaw found{flaw_, flaw_ == too_large || flaw_ == too_deep, {}};
        for (const level& around : open_)
            found.path += '/' + (around.object ? excerpt(std::prev(around.member)->first)
                                               : std::to_string(around.index - 1));
        return found;
    }

private:
    /// An array or object, and the item that comes next in it.
    struct level {
        const json::array_t* array;
        const json::object_t* object;
        json::object_t::const_iterator member;
        std::size_t index;
    };

    void look_at(const json& value) {
        switch (value.type()) {
        case json::value_t::array:
        case json::value_t::object: return open(value);
        case json::value_t::string: return add_text(*value.get_ptr<const std::string*>());
        case json::value_t::number_float:
            if (!is_finite(*value.get_ptr<const double*>())) {
                flaw_ = "has a number that is NaN or infinite";
                return;
            }
            [[fallthrough]];
        case json::value_t::number_unsigned:
        case json::value_t::number_integer:
        case json::value_t::boolean:
        case json::value_t::null: return add(is_exact_ ? value.dump().size() : longest_number);
        default: flaw_ = "has a value that is not JSON";
        }
    }

    void open(const json& value) {
        if (open_.size() == levels_) flaw_ = too_deep;
        if (!flaw_) add(value.empty() ? 2 : (value.is_object() ? 2 * value.size() : value.size()) + 1);
        if (flaw_) return;
        const auto* object = value.get_ptr<const json::object_t*>();
        open_.push_back({value.get_ptr<const json::array_t*>(), object,
                         object ? object->begin() : json::object_t::const_iterator{}, 0});
    }

    const json* next() {
        for (; !open_.empty(); open_.pop_back()) {
            level& top = open_.back();
            if (top.array && top.index != top.array->size()) return &(*top.array)[top.index++];
            if (!top.object || top.member == top.object->end()) continue;
            const auto& [key, value] = *top.member++;
            add_text(key);
            return &value;
        }
        return nullptr;
    }

    void add_text(const std::string& letters) {
        if (!is_exact_ && is_ascii(letters)) return add(longest_escape * letters.size() + 2);
        const auto size = letters.size() > largest_save ? letters.size() : size_as_json(letters);
        if (size) return add(*size);
        flaw_ = "has text that is not UTF-8";
    }

    void add(std::size_t bytes) noexcept {
        bytes_ += bytes;
        if (bytes_ > largest_save) flaw_ = too_large;
    }

    unsigned levels_;
    bool is_exact_;
    pooled_vector<level> open_;
    std::size_t bytes_ = 0;
    const char* flaw_ = nullptr;
};

std::string read_whole(std::istream& stream) {
    if (!stream)
        throw journal_error("coframe: the save cannot be read: its stream is not open, or has failed");
    std::string text;
    std::array<char, 4096> chunk{};
    // Through the buffer, so that a stream that is set to throw does not do so at its end.
    while (const std::streamsize count = stream.rdbuf()->sgetn(chunk.data(), chunk.size())) {
        text.append(chunk.data(), static_cast<std::size_t>(count));
        if (text.size() > largest_save) break;
    }
    return text;
}

/// The parser has no limit of its own, and with a callback it takes quadratic time over an array of objects.
void refuse_deep_text(std::string_view text) {
    std::size_t depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"')
            in_string = !in_string;
        else if (in_string)
            at += letter == '\\' ? 1 : 0;
        else if (letter == ']' || letter == '}')
            depth -= depth != 0 ? 1 : 0;
        else if ((letter == '[' || letter == '{') && ++depth > most_json_levels)
            json_flaw{too_deep, true, "byte " + std::to_string(at + 1)}.raise("the save");
    }
}

} // namespace

void json_flaw::raise(const std::string& subject) const {
    const std::string message = subject + ' ' + what + (path.empty() ? "" : ", at " + excerpt(path));
    if (is_past_limit) past_limit(message);
    throw journal_error("coframe: " + message);
}

std::optional<json_flaw> find_flaw(const json& value, unsigned levels) {
    std::optional<json_flaw> flaw = flaw_finder{levels, false}.search(value);
    return flaw && flaw->what == too_large ? flaw_finder{levels, true}.search(value) : flaw;
}

std::optional<std::size_t> size_as_json(std::string_view text) {
    const auto is_plain = [](char letter) {
        return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    if (std::all_of(text.begin(), text.end(), is_plain)) return text.size() + 2;
    try {
        return json(text).dump().size();
    } catch (const json::type_error&) {
        return std::nullopt;
    }
}

std::string as_utf8(std::string_view text) {
    return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace)).get<std::string>();
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 240;
    return as_utf8(text.substr(0, longest)) + (text.size() > longest ? "..." : "");
}

json parse_save(std::istream& stream) {
    try {
        return parse_save(read_whole(stream));
    } catch (const std::ios::failure& error) {
        throw journal_error("coframe: the save cannot be read: " + excerpt(error.what()));
    }
}

json parse_save(std::string_view text) {
    if (text.size() > largest_save) json_flaw{too_large, true, {}}.raise("the save");
    refuse_deep_text(text);
    try {
        return json::parse(text.begin(), text.end());
    } catch (const json::exception& error) {
        throw journal_error("coframe: the save is damaged, or is not UTF-8 JSON: " + excerpt(error.what()));
    }
}

} // namespace coframe::detail
