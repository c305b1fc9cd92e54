#include "autopilot.hpp"

#include "../logic/maps.hpp"

#include <algorithm>
#include <vector>

namespace rpg {

namespace {

/// Presses at a pace that someone who watches can follow.
buttons every(int frames, const world& w, buttons key) {
    return w.frame % frames == 0 ? key : 0;
}

tile next_errand(const world& w) {
    for (int y = 0; y < tile_map::height; ++y)
        for (int x = 0; x < tile_map::width; ++x)
            if (w.map().at({x, y}) == 'c') return {x, y};
    if (w.underground) return throne;
    for (const std::size_t who : {baker, fisher, elder})
        if (w.people.at(who).has_news) return w.people.at(who).at;
    return cave_mouth;
}

std::size_t best_item(const world& w, const menu& list) {
    const fighter& boss = w.fighters[queen];
    const bool charm_her = boss.furious && boss.slowed_rounds == 0 && w.charms > 0;
    if (!list.targets.empty()) return charm_her ? 0 : list.targets.size() - 1;
    if (w.fighters[wren].hp <= w.fighters[wren].max_hp / 2 && w.buns > 0) return move::bun;
    return charm_her ? move::charm : move::strike;
}

} // namespace

// Searches outwards from the goal, so the first tile that touches Wren begins a shortest way.
buttons towards(const world& w, tile goal) {
    std::vector<tile> reached{goal};
    std::array<std::array<bool, tile_map::width>, tile_map::height> seen{};
    for (std::size_t next = 0; next < reached.size(); ++next) {
        for (const auto& [key, way] : directions) {
            const tile from = reached[next] - way;
            if (from == w.people[wren].at) return key;
            if (!w.is_free(from)) continue;
            bool& was_seen = seen.at(static_cast<std::size_t>(from.y)).at(static_cast<std::size_t>(from.x));
            if (!std::exchange(was_seen, true)) reached.push_back(from);
        }
    }
    return 0;
}

buttons autopilot(const world& w, const stage& props) {
    if (props.title != nullptr) return w.frame > 0 ? every(60, w, button::confirm) : 0;
    if (props.choice != nullptr) {
        const std::size_t wanted = props.line != nullptr ? 0 : best_item(w, *props.choice);
        return every(20, w, props.choice->cursor == wanted ? button::confirm : button::down);
    }
    if (props.line != nullptr) return props.line->typed >= 1 ? every(75, w, button::confirm) : 0;
    if (props.incoming != nullptr)
        return props.incoming->in_reach && props.incoming->met == guard::none ? every(10, w, button::confirm)
                                                                              : 0;
    if (props.cinema || props.battle != nullptr || w.curtain > 0) return 0;

    const tile goal = next_errand(w);
    if (w.people[wren].ahead() == goal && !w.is_free(goal)) return props.can_act ? button::confirm : 0;
    return towards(w, goal);
}

} // namespace rpg
