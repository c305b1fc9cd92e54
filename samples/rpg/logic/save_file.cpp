#include "save_file.hpp"

#include "maps.hpp"
#include "world_json.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <fstream>
#include <system_error>

namespace rpg {

namespace {

using nlohmann::json;

constexpr std::uintmax_t largest_file = 1U << 20U;
constexpr int deepest_nesting = 64;

void require(bool holds, const std::string& otherwise) {
    if (!holds) throw std::runtime_error(otherwise);
}

json parse(const std::filesystem::path& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw std::system_error(error);
    require(size <= largest_file, "it is over 1 MiB, too large for a save");
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::system_error(errno, std::generic_category());
    try {
        return json::parse(file, [](int depth, json::parse_event_t /*event*/, json& /*value*/) {
            require(depth <= deepest_nesting, "it is nested too deeply for a save");
            return true;
        });
    } catch (const json::parse_error& damage) {
        throw std::runtime_error("it is not UTF-8 JSON, or is damaged at byte " +
                                 std::to_string(damage.byte));
    }
}

/// A saved world must have every value that a new one has, of the same kind and a sane size.
void check_world(const json& save) {
    const json model = json{{"world", new_world()}}.flatten();
    for (const auto& [place, expected] : model.items()) {
        const json::json_pointer pointer(place);
        require(save.contains(pointer), place + " is missing");
        const json& found = save.at(pointer);
        if (expected.is_number()) {
            const double limit = place == "/world/frame" ? 1e9 : 1e6;
            require(found.is_number(), place + " is not a number");
            require(std::trunc(found.get<double>()) == found.get<double>() || expected.is_number_float(),
                    place + " is not a whole number");
            require(std::abs(found.get<double>()) <= limit, place + " is out of range");
            const bool is_count = place.ends_with("hp") || place == "/world/frame";
            require(!is_count || found >= 0, place + " is negative");
        } else {
            require(found.type() == expected.type(), place + " is not a " + expected.type_name());
            require(!found.is_string() || found.get<std::string>().size() == tile_map::width,
                    place + " is not as long as a row of the map");
        }
    }
}

journal journal_in(const json& scripts, const std::string& name) {
    try {
        return journal::load(scripts.at(name));
    } catch (const coframe::journal_error& damage) {
        throw std::runtime_error("/scripts/" + name + ": " + damage.what());
    }
}

/// Version 1 held the world, and beside it a single journal for the story and for each villager.
void adopt_version_1(const json& save, game& fresh, coframe::scheduler& scripts) {
    check_world(save);
    require(save.contains("scripts") && save["scripts"].contains("story"), "/scripts/story is missing");
    const json& journals = save["scripts"];
    fresh.state = save["world"].get<world>();
    fresh.saves.adopt(journal_in(journals, "story"), world_scope, "story");
    for (const std::size_t who : {elder, baker, fisher}) {
        const std::string name = person_names.at(who);
        if (journals.contains(name))
            fresh.saves.adopt(journal_in(journals, name), scope_of_villager(who), "patrol", who);
    }
    try {
        scripts.flush();
    } catch (const coframe::script_error& failed) {
        std::rethrow_exception(failed.failures().front().error);
    }
}

void load_game(const json& save, game& fresh) {
    require(save.contains("kept"), "/kept is missing");
    check_world(save["kept"]);
    const std::vector<coframe::load_problem> problems = fresh.saves.load(save);
    // A script that has diverged is the cause of the other problems, such as a pause that did not come back.
    const auto cause =
        std::ranges::find(problems, coframe::load_problem_kind::diverged, &coframe::load_problem::kind);
    if (!problems.empty())
        throw std::runtime_error(to_string(cause == problems.end() ? problems.front() : *cause));
    require(fresh.has_story, "it has no story");
}

} // namespace

void read_save(const std::filesystem::path& path, game& fresh, coframe::scheduler& scripts) {
    const json save = parse(path);
    if (save.contains("coframe_saves")) return load_game(save, fresh);

    require(save.contains("rpg_save"), "it is not a save of this game");
    const json& version = save["rpg_save"];
    if (version == 1) return adopt_version_1(save, fresh, scripts);
    require(version == 2, "its \"rpg_save\" is " + version.dump() + ", and only versions 1 and 2 have that");
    require(save.contains("game"), "it is version 2, but /game is missing");
    load_game(save["game"], fresh);
}

} // namespace rpg
