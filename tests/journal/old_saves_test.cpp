#include "released_game.hpp"
#include "support/catch.hpp"

#include <fstream>

// Each line of a kept file has a save, and the world that the release which wrote it came to from there.

using nlohmann::json;
using released::game;

namespace {

std::vector<json> lines_of(const std::string& name) {
    std::vector<json> lines;
    std::ifstream file{SAVES_FOLDER "/" + name};
    for (std::string line; std::getline(file, line);) lines.push_back(json::parse(line));
    REQUIRE(!lines.empty());
    return lines;
}

std::string load(game& g, const json& saved) {
    std::string told;
    for (const coframe::load_problem& problem : g.saves.load(saved)) told += to_string(problem) + '\n';
    return told;
}

} // namespace

TEST_CASE("whole games of version 1 end as they did in their release") {
    const bool drops_names = GENERATE(false, true);
    const bool saves_again = GENERATE(false, true);
    for (const json& line : lines_of("game-1-vocabulary.jsonl")) {
        CAPTURE(drops_names, saves_again);
        INFO("saved in frame " << line["save"]["kept"]["world"]["now"]);
        game g;
        drops_names ? g.define_plain() : g.define_named();
        CHECK(load(g, line["save"]) == "");
        if (saves_again) CHECK(load(g, g.saves.save()) == "");
        g.play_to(game::last_frame);
        CHECK(json(g.w) == line["end"]);
    }
}

TEST_CASE("whole games of version 2 end as they did in their release") {
    const bool saves_again = GENERATE(false, true);
    for (const json& line : lines_of("game-2-vocabulary.jsonl")) {
        CAPTURE(saves_again);
        INFO("saved in frame " << line["save"]["frame"]);
        game g;
        g.define_plain();
        g.saves.ensure("fair", "juggler");
        CHECK(load(g, line["save"]) == "");
        if (saves_again) CHECK(load(g, g.saves.save()) == "");
        g.play_to(game::last_frame);
        CHECK(json(g.w) == line["end"]);
    }
}

TEST_CASE("journals of versions 1 and 2 are adopted, and end as they did in their release") {
    const std::string version = GENERATE("1", "2");
    const bool drops_names = GENERATE(false, true);
    const bool saves_again = GENERATE(false, true);
    for (const json& line : lines_of("version-" + version + "-vocabulary.jsonl")) {
        CAPTURE(version, drops_names, saves_again);
        INFO("saved in frame " << line["world"]["now"]);
        game g;
        drops_names ? g.define_plain() : g.define_named();
        g.w = line["world"];
        for (const char* kind : {version == "1" ? "courier" : "errand", "patrol"})
            g.saves.adopt(coframe::journal::load(line[kind]), "town", kind);
        g.scripts.flush();
        if (saves_again) CHECK(load(g, g.saves.save()) == "");
        g.play_to(game::last_frame);
        CHECK(json(g.w) == line["end"]);
    }
}
