#pragma once

#include "game_plan.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <array>
#include <cstdint>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

namespace whole_games {

using memory = std::uint64_t; // a script's local state, which only a right replay rebuilds

struct world {
    int frame = 0;
    memory hash = 0; // of every effect, in order
    std::array<float, 3> places{};
    int column = 0;
    std::array<bool, 2> flags{};
    std::array<coframe::saved_id, 4> cast{};
    bool operator==(const world&) const = default;

    friend void to_json(nlohmann::json& saved, const world& w) {
        saved = {{"frame", w.frame},   {"hash", w.hash},   {"places", w.places},
                 {"column", w.column}, {"flags", w.flags}, {"cast", w.cast}};
    }

    // nlohmann's own macro casts a number that is out of range, which is undefined, and the fuzzer writes
    // such.
    friend void from_json(const nlohmann::json& saved, world& w) {
        const auto read = [&]<class T>(const char* name, T& member) {
            member = coframe::detail::json_codec<T>::read(saved.at(name));
        };
        read("frame", w.frame);
        read("hash", w.hash);
        read("places", w.places);
        read("column", w.column);
        read("flags", w.flags);
        read("cast", w.cast);
    }
};

/// A type of the game's own that plain waits carry.
struct loot {
    std::string item;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(loot, item)
};

struct too_poor : std::logic_error {
    using std::logic_error::logic_error;
};

// Scripts hold pauses and scales on the first three. The last two are closed now and then.
inline constexpr std::array<const char*, 7> paths{"town", "town/inn", "wilds", "ui", "", "camp", "camp/tent"};

inline memory mix(memory a, memory b) {
    return ((a ^ b) * 0x100000001b3U + 1) & 0xffff'ffff'ffffU;
}

/// All that can be seen of a game between two frames.
struct sight {
    world kept;
    std::vector<std::int64_t> others;
    bool operator==(const sight&) const = default;
};

/// Plays a plan, with input that depends on the seed and the frame alone. With a plan that has no fibers,
/// it can live in a rewindable world.
class generated_game {
public:
    explicit generated_game(const game_plan& to_play);

    /// The constructor calls it, and a reload may call it again.
    void define_scripts();

    /// Validates the journals after each input, and after the tick.
    void play_frame();
    [[nodiscard]] sight look();

    /// What a host does before a load.
    void drop_own_holds() { host_hold.release(); }

    /// Counts a refusal, and notes any other error that the plan did not ask for.
    void judge(const std::exception_ptr& error);

    const game_plan& plan;
    world w;
    std::uint64_t refusals = 0;
    std::string surprise; // a failure that no script of the plan should have
    std::string refusal;  // the first
    coframe::event<int> bell;
    coframe::event<int> key{coframe::while_paused::ignore};
    coframe::event<> horn;
    coframe::event<loot> drops;
    coframe::channel<int> post;
    coframe::wait_queue line;
    std::array<coframe::state_machine<int>, 2> moods{coframe::state_machine{0}, coframe::state_machine{1}};
    coframe::gate door;
    coframe::semaphore seats{2};
    coframe::hold host_hold;
    coframe::scheduler scripts;
    coframe::saved_scripts saves{scripts};

private:
    void give_input(unsigned dice);
};

} // namespace whole_games
