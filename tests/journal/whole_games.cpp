#include "whole_games.hpp"

#include "generated_game.hpp"

#include <memory>
#include <sstream>
#include <stdexcept>

namespace whole_games {
namespace {

using nlohmann::json;

constexpr int last_frame = 30;

class trial {
public:
    trial(std::uint32_t seed, slip broken) : plan_(seed, broken) {}

    verdict run() {
        play_straight();
        generated_game running{plan_};
        for (int frame = 0; frame < last_frame && result_.fault.empty(); ++frame) {
            const json& saved = saves_[static_cast<std::size_t>(frame)];
            generated_game fresh{plan_};
            if (load(fresh, frame % 4 == 0 ? json::parse(saved.dump()) : saved, frame))
                follow(fresh, frame, "a new game");
            if (load(running, saved, frame) && load(running, running.saves.save(), frame))
                follow(running, frame, "a running game, twice");
        }
        if (result_.fault.empty()) play_chained();
        return result_;
    }

private:
    void play_straight() {
        generated_game straight{plan_};
        for (;; straight.play_frame()) {
            expected_.push_back(straight.look());
            if (straight.w.frame == last_frame) break;
            saves_.push_back(straight.saves.save());
        }
        result_.alarms += straight.refusals;
        if (!straight.surprise.empty()) fail(0, straight.surprise);
        if (plan_.broken == slip::none && straight.refusals != 0) fail(0, "a good script was refused");
    }

    /// One game is saved and loaded into a new one after every frame.
    void play_chained() {
        for (auto game = std::make_unique<generated_game>(plan_); game->w.frame < last_frame;) {
            const int frame = game->w.frame;
            static_cast<void>(game->look());
            const json saved = game->saves.save();
            game = std::make_unique<generated_game>(plan_);
            if (!load(*game, saved, frame)) return;
            game->play_frame();
            if (!is_right(*game, frame, "a chain of games")) return;
        }
    }

    /// False if coframe has said that it may go wrong.
    bool load(generated_game& game, const json& saved, int frame) {
        ++result_.saves;
        game.drop_own_holds();
        const std::vector<coframe::load_problem> problems = game.saves.load(saved);
        if (problems.empty()) return true;
        ++result_.alarms;
        if (plan_.broken == slip::none) fail(frame, to_string(problems.front()) + "\n" + saved.dump());
        return false;
    }

    void follow(generated_game& game, int saved_in, const char* how) {
        while (is_right(game, saved_in, how) && game.w.frame < last_frame) game.play_frame();
    }

    bool is_right(generated_game& game, int saved_in, const std::string& how) {
        const sight& wanted = expected_[static_cast<std::size_t>(game.w.frame)];
        const sight seen = game.look();
        if (seen == wanted && game.surprise.empty()) return true;
        fail(saved_in, "in " + how + ", " + game.surprise + '\n' + json{seen.kept, seen.others}.dump() +
                           " is not\n" + json{wanted.kept, wanted.others}.dump() + '\n' +
                           saves_[static_cast<std::size_t>(saved_in)].dump());
        return false;
    }

    void fail(int saved_in, const std::string& what) {
        if (result_.fault.empty())
            result_.fault = "seed " + std::to_string(plan_.seed) + ", slip " +
                            std::to_string(static_cast<int>(plan_.broken)) + ", saved in " +
                            std::to_string(saved_in) + ": " + what;
    }

    game_plan plan_;
    std::vector<sight> expected_;
    std::vector<json> saves_;
    verdict result_;
};

} // namespace

verdict try_good_game(std::uint32_t seed) {
    return trial{seed, slip::none}.run();
}

verdict try_careless_game(std::uint32_t seed) {
    constexpr auto slips = static_cast<std::uint32_t>(slip::count) - 1;
    return trial{seed, static_cast<slip>(1 + seed % slips)}.run();
}

json save_of(std::uint32_t seed, int frames) {
    const game_plan plan{seed, slip::none};
    generated_game game{plan};
    while (game.w.frame < frames) game.play_frame();
    json saved = game.saves.save();
    saved["seed"] = seed;
    return saved;
}

void load_anything(const std::string& text) {
    const json file = json::parse(text, nullptr, false);
    const bool has_seed = file.contains("seed") && file["seed"].is_number_unsigned();
    const game_plan plan{has_seed ? file["seed"].get<std::uint32_t>() : 0, slip::none};
    generated_game game{plan};
    game.play_frame();
    const json before = game.saves.save();
    const auto require_untouched = [&] {
        if (game.saves.save() != before) throw std::logic_error("a refused file has changed the game");
    };
    try {
        if (file.contains("coframe_journal"))
            game.saves.adopt(coframe::journal::load(std::istringstream{text}), "town", "script", 0, 0);
        else
            static_cast<void>(game.saves.load(std::istringstream{text}));
    } catch (const coframe::journal_error&) {
        return require_untouched();
    } catch (const std::length_error&) {
        return require_untouched();
    }
    game.w.frame = 0; // a damaged one may be about to overflow
    for (int round = 0; round < 2; ++round) {
        for (int frame = 0; frame < 3; ++frame) game.play_frame();
        static_cast<void>(game.saves.load(json::parse(game.saves.save().dump())));
    }
}

} // namespace whole_games
