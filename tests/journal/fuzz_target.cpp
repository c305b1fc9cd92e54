#include "fuzz_target.hpp"

#include "whole_games.hpp"

#include <fstream>
#include <random>

namespace {

using nlohmann::json;

void collect_parts(json& value, std::vector<json*>& parts) {
    if (!value.is_structured()) return;
    for (json& part : value) {
        parts.push_back(&part);
        collect_parts(part, parts);
    }
}

json new_save(std::mt19937& random) {
    const auto seed = static_cast<std::uint32_t>(random() % 1000);
    if (seed % 4 != 0) return whole_games::save_of(seed, static_cast<int>(random() % 20));
    json saved = json::parse(
        std::ifstream{seed % 8 == 0 ? SAVES_FOLDER "/version-1.json" : SAVES_FOLDER "/version-2.json"});
    saved["seed"] = seed;
    return saved;
}

} // namespace

std::string playing::mutated(const std::string& text, std::uint32_t seed) {
    std::mt19937 random{seed};
    const auto below = [&](std::size_t limit) { return static_cast<std::size_t>(random() % limit); };
    json saved = json::parse(text, nullptr, false);
    if (!saved.contains("seed") || below(20) == 0) return new_save(random).dump();

    static const json extremes = json::parse(
        R"([0, 1, -1, 0.001, -0.001, 0.9999, 1e-9, 1000000, 4e15, -4e15, [-1, 999999999], "never", null,
"ready", "done", "calling", true])");
    std::vector<json*> parts;
    collect_parts(saved, parts);
    json& part = *parts[below(parts.size())];
    if (part.is_array() && !part.empty()) {
        const json item = part[below(part.size())];
        if (below(3) != 0) part.erase(below(part.size()));
        if (below(3) != 0) part.insert(part.begin() + static_cast<int>(below(part.size() + 1)), item);
    } else if (part.is_number()) {
        part = below(2) == 0 ? json(below(100)) : extremes[below(extremes.size())];
    } else {
        json other = *parts[below(parts.size())];
        part = std::move(other);
    }
    return saved.dump();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    whole_games::load_anything({data, data + size});
    return 0;
}
