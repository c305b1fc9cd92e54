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
    trial(sort what, const game_plan& plan, int stride)
        : sort_(what), stride_(stride), saving_plan_(plan),
          plan_(what == sort::unnamed ? without_names(plan) : plan) {}

    verdict run() {
        try {
            play_straight();
            if (sort_ == sort::unnamed && !plays_alike_without_names()) return result_;
            load_each_save();
            if (result_.fault.empty() && sort_ != sort::unnamed) play_chained();
        } catch (const std::exception& error) {
            fail(loading_, error.what());
        }
        return result_;
    }

private:
    [[nodiscard]] bool saves_in(int frame) const {
        return (frame + static_cast<int>(plan_.seed % last_frame)) % stride_ == 0;
    }

    void load_each_save() {
        generated_game running{plan_};
        for (int frame = 0; frame < last_frame && result_.fault.empty(); ++frame) {
            if (!saves_in(frame)) continue;
            const json& saved = saves_[static_cast<std::size_t>(frame)];
            generated_game fresh{plan_};
            if (load(fresh, frame % 4 == 0 ? json::parse(saved.dump()) : saved, frame))
                follow(fresh, frame, "a new game");
            if (load(running, saved, frame) && load(running, running.saves.save(), frame))
                follow(running, frame, "a running game, twice");
        }
    }

    void play_straight() {
        generated_game straight{saving_plan_};
        for (;; straight.play_frame()) {
            expected_.push_back(straight.look());
            if (straight.w.frame == last_frame) break;
            saves_.push_back(saves_in(straight.w.frame) ? straight.saves.save() : json{});
        }
        result_.alarms += straight.refusals;
        if (!straight.surprise.empty()) fail(0, straight.surprise);
    }

    /// A few do not, since only a named subscription refuses a checkpoint.
    bool plays_alike_without_names() {
        generated_game plain{plan_};
        for (; plain.look() == expected_[static_cast<std::size_t>(plain.w.frame)]; plain.play_frame())
            if (plain.w.frame == last_frame) return true;
        return false;
    }

    /// One game goes through all the saves, each time into a new one.
    void play_chained() {
        for (auto game = std::make_unique<generated_game>(plan_); game->w.frame < last_frame;) {
            const int frame = game->w.frame;
            static_cast<void>(game->look());
            if (saves_in(frame)) {
                const json saved = game->saves.save();
                game = std::make_unique<generated_game>(plan_);
                if (!load(*game, saved, frame)) return;
            }
            game->play_frame();
            if (!is_right(*game, frame, "a chain of games")) return;
        }
    }

    /// False if coframe has said that it may go wrong.
    bool load(generated_game& game, const json& saved, int frame) {
        ++result_.saves;
        loading_ = frame;
        game.drop_own_holds();
        const std::vector<coframe::load_problem> problems = game.saves.load(saved);
        coframe::detail::validate(game.saves);
        if (problems.empty()) return true;
        ++result_.alarms;
        if (sort_ != sort::careless) fail(frame, to_string(problems.front()) + "\n" + saved.dump());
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
                            std::to_string(static_cast<int>(plan_.options.broken)) + ", saved in " +
                            std::to_string(saved_in) + ": " + what;
    }

    sort sort_;
    int stride_;
    game_plan saving_plan_;
    game_plan plan_;
    int loading_ = 0; // the frame of the save that was last loaded
    std::vector<sight> expected_;
    std::vector<json> saves_;
    verdict result_;
};

} // namespace

game_plan plan_of(sort what, std::uint32_t seed) {
    constexpr auto slips = static_cast<std::uint32_t>(slip::count) - 1;
    return game_plan{seed,
                     {.broken = what == sort::careless ? static_cast<slip>(1 + seed % slips) : slip::none,
                      .names_waits_apart = what == sort::unnamed}};
}

verdict try_game(sort what, const game_plan& plan, int stride) {
    return trial{what, plan, stride}.run();
}

json save_of(std::uint32_t seed, int frames) {
    const game_plan plan{seed};
    generated_game game{plan};
    while (game.w.frame < frames) game.play_frame();
    json saved = game.saves.save();
    saved["seed"] = seed;
    return saved;
}

void load_anything(const std::string& text) {
    const json file = json::parse(text, nullptr, false);
    const bool has_seed = file.contains("seed") && file["seed"].is_number_unsigned();
    const game_plan plan{has_seed ? file["seed"].get<std::uint32_t>() : 0};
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
        coframe::detail::validate(game.saves);
        for (int frame = 0; frame < 3; ++frame) game.play_frame();
        static_cast<void>(game.saves.load(json::parse(game.saves.save().dump())));
    }
}

} // namespace whole_games
