#pragma once

#include "place_json.hpp"

namespace rpg {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(person, at, shown, facing, has_news)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(fighter, present, hp, max_hp, shown_hp, power, slowed_rounds, furious,
                                   advance, opacity)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(world, frame, village, cave, underground, people, fighters, moth, flame,
                                   curtain, gold, shown_gold, buns, charms, won)

} // namespace rpg
