// Holds the generated games of tests/journal to the game that never stopped: in a world that is rewound, in
// another process, and through reloads.

#include "../journal/generated_game.hpp"
#include "leaves_alone.hpp"

#include <coframe/rewind.hpp>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using whole_games::game_plan;
using whole_games::generated_game;
using whole_games::sight;
using game_world = coframe::rewindable<generated_game>;

constexpr std::size_t last_frame = 30;
constexpr coframe::rewind_options roomy{.capacity = 4 << 20};

void require(bool holds, std::size_t frame, const std::string& fault) {
    if (!holds) throw std::logic_error{"in frame " + std::to_string(frame) + ", " + fault};
}

void require_none(const std::vector<coframe::load_problem>& problems, std::size_t frame) {
    if (!problems.empty()) require(false, frame, to_string(problems.front()));
}

/// A game that counts its scripts' failures, so that one which is told twice shows.
struct counting_game : generated_game {
    explicit counting_game(const game_plan& to_play) : generated_game(to_play) {
        scripts.on_error([this](const coframe::script_failure& failure) {
            ++failures;
            judge(failure.error);
        });
    }

    int failures = 0;
};

/// The game that never stopped, after each frame.
struct true_course {
    explicit true_course(std::uint32_t seed) : plan(seed, {.has_fibers = false}) {
        for (counting_game game{plan}; sights.size() <= last_frame; game.play_frame()) {
            sights.push_back(game.look());
            saves.push_back(game.saves.save().dump());
            failures.push_back(game.failures);
        }
    }

    void require_seen(generated_game& game, std::size_t frame) const {
        coframe::detail::validate(game.saves);
        require(game.surprise.empty(), frame, game.surprise);
        require(game.look() == sights[frame], frame, "the game has gone another way");
    }

    game_plan plan;
    std::vector<sight> sights;
    std::vector<std::string> saves;
    std::vector<int> failures;
};

/// Plays what is going to be taken back: other input, and now and then a load or a reload.
void play_wrong_future(game_world& world, const true_course& course, std::size_t frame,
                       std::minstd_rand& dice) {
    if (dice() % 8 == 0) {
        std::istringstream other{course.saves[dice() % course.saves.size()]};
        require_none(load_into(world, &generated_game::saves, other), frame);
    }
    if (dice() % 8 == 0)
        require_none(reload_into(world, &generated_game::saves, &generated_game::define_scripts).problems,
                     frame);
    world.with([&](generated_game& game) {
        game.w.frame += static_cast<int>(dice() % 1000);
        for (auto left = 1 + dice() % 3; left != 0; --left) game.play_frame();
    });
}

/// Writes each save to `out`, after its seed and its frame. Gives how many it has compared.
int rewind_game(std::uint32_t seed, std::ostream& out) {
    const true_course course{seed};
    std::minstd_rand dice{seed + 1};
    game_world world{roomy, course.plan};
    coframe::rewind_history past{world, 5};
    int saves = 0;
    for (std::size_t frame = 0, furthest = 0; frame <= last_frame; ++frame) {
        world.with([&](generated_game& game) { course.require_seen(game, frame); });
        past.record();
        const bool is_new = frame == furthest;
        if (is_new) {
            ++furthest;
            play_wrong_future(world, course, frame, dice);
            const std::size_t back = frame >= 4 && dice() % 4 == 0 ? dice() % past.size() : 0;
            past.go_back(back);
            frame -= back;
        }
        std::string text;
        require(leaves_alone(world, [&] { text = world.get().saves.save().dump(); }), frame,
                "a save has changed its world");
        require(text == course.saves[frame], frame, "the save\n" + text + "\nis not\n" + course.saves[frame]);
        ++saves;
        if (is_new) out << seed << ' ' << frame << ' ' << text << '\n';
        world.with(&generated_game::play_frame);
    }
    return saves;
}

/// Loads a save into a world that has played something else, rolls back once, and plays on.
void follow_save(game_world& world, const true_course& course, std::size_t saved_in,
                 const std::string& text) {
    require_none(load_into(world, &generated_game::saves, std::istringstream{text}), saved_in);
    coframe::rewind_point point;
    for (std::size_t frame = saved_in; frame <= last_frame; ++frame) {
        world.with([&](generated_game& game) { course.require_seen(game, frame); });
        if (frame == saved_in) {
            world.save(point);
            world.with(&generated_game::play_frame);
            world.restore(point);
        }
        world.with(&generated_game::play_frame);
    }
}

/// Follows each save that rewind_game has written for that seed, and gives their number.
int follow_game(std::uint32_t seed, std::istream& in) {
    const true_course course{seed};
    game_world world{roomy, course.plan};
    for (std::size_t saves = 0; saves <= last_frame; ++saves) {
        std::uint32_t its_seed = 0;
        std::size_t frame = 0;
        std::string text;
        require(std::getline(in >> its_seed >> frame, text) && its_seed == seed, saves, "a save is missing");
        follow_save(world, course, frame, text);
    }
    return last_frame + 1;
}

bool has_started_script(const std::string& save) {
    const nlohmann::json scripts = nlohmann::json::parse(save).at("scripts");
    return std::any_of(scripts.begin(), scripts.end(),
                       [](const auto& one) { return !one.contains("unstarted"); });
}

/// Reloads after every frame, with the same code or with code that is refused. Gives how often.
int reload_game(std::uint32_t seed) {
    const true_course course{seed};
    counting_game game{course.plan};
    const auto define_broken = [&] {
        game.saves.define("script", [](unsigned, whole_games::memory) -> coframe::task<> {
            throw std::runtime_error{"a slip in the new code"};
            co_return;
        });
    };
    for (std::size_t frame = 0; frame <= last_frame; ++frame, game.play_frame()) {
        if ((frame + seed) % 3 == 0 && has_started_script(course.saves[frame])) {
            require(!game.saves.reload(define_broken).is_taken, frame, "code that throws is taken");
        } else {
            const coframe::reload_result result = game.saves.reload([&] { game.define_scripts(); });
            require_none(result.problems, frame);
            require(result.is_taken, frame, "the same code is refused");
        }
        course.require_seen(game, frame);
        require(game.failures == course.failures[frame], frame, "a failure is told twice, or not at all");
    }
    return last_frame + 1;
}

} // namespace

int main(int count, char** arguments) {
    const std::string action = count > 1 ? arguments[1] : "";
    if (action == "reload" ? count != 4 : count != 5 || (action != "rewind" && action != "follow")) {
        std::cerr << "usage: generated_worlds rewind FIRST_SEED SEEDS FILE, which writes its saves there\n"
                     "       generated_worlds follow FIRST_SEED SEEDS FILE, which goes on from them\n"
                     "       generated_worlds reload FIRST_SEED SEEDS\n";
        return 2;
    }
    const auto first = static_cast<std::uint32_t>(std::stoul(arguments[2]));
    const auto seeds = static_cast<std::uint32_t>(std::stoul(arguments[3]));
    std::fstream file;
    if (count == 5) file.open(arguments[4], action == "rewind" ? std::ios::out : std::ios::in);
    int checked = 0;
    for (std::uint32_t seed = first; seed - first < seeds; ++seed) {
        try {
            if (action == "rewind") checked += rewind_game(seed, file);
            if (action == "follow") checked += follow_game(seed, file);
            if (action == "reload") checked += reload_game(seed);
        } catch (const std::exception& error) {
            std::cout << "seed " << seed << ": " << error.what() << '\n';
            return 1;
        }
    }
    std::cout << checked << " saves were right\n";
}
