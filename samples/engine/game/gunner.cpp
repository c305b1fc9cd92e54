#include "game.hpp"

#include <coframe/coframe.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace siege {
namespace {

using namespace std::chrono_literals;
using coframe::task;

constexpr float steepest = 1.4F;
constexpr float strongest = 24;

task<> fire(game& g) {
    const coframe::hold reloading = g.gun.ready.block("reload");
    add_bomb(g, g.gun.muzzle(), g.gun.power * g.gun.direction());
    add_effect(g, kind::blast, g.gun.muzzle(), 0.9F);
    co_await coframe::tween(g.gun.recoil, 1.0F, 60ms, coframe::ease::out_quad);
    co_await coframe::tween(g.gun.recoil, 0.0F, 700ms, coframe::ease::in_out_cubic);
}

void obey(game& g, order given) {
    cannon& gun = g.gun;
    switch (given) {
    case order::raise: gun.angle = std::min(gun.angle + 0.03F, steepest); break;
    case order::lower: gun.angle = std::max(gun.angle - 0.03F, 0.0F); break;
    case order::stronger: gun.power = std::min(gun.power + 0.25F, strongest); break;
    case order::weaker: gun.power = std::max(gun.power - 0.25F, 6.0F); break;
    case order::fire:
        if (gun.ready.is_open()) g.stage.rules.spawn(fire(g));
    }
}

std::optional<b2Vec2> pick_target(game& g) {
    std::vector<b2Vec2> places;
    for (const entity& thing : g.stage.entities())
        if (is_target(thing) && thing.now.position.x > 10) places.push_back(thing.now.position);
    if (places.empty()) return std::nullopt;
    return places[g.dice() % places.size()];
}

task<> aim(game& g, b2Vec2 target) {
    const float angle = std::min(
        std::atan2(target.y - g.gun.pivot.y, target.x - g.gun.pivot.x) + g.random(0.35F, 0.6F), steepest);
    const b2Vec2 way = target - (g.gun.pivot + cannon::barrel * b2Vec2{std::cos(angle), std::sin(angle)});
    const float drop = std::max(way.x * std::tan(angle) - way.y, 0.1F);
    const float power = std::min(way.x / std::cos(angle) * std::sqrt(world::gravity / (2 * drop)), strongest);
    co_await coframe::all(coframe::tween(g.gun.angle, angle, 450ms, coframe::ease::in_out_quad),
                          coframe::tween(g.gun.power, power, 450ms));
}

task<> autopilot(game& g) {
    for (;;) {
        co_await g.gun.ready.opened();
        if (const std::optional<b2Vec2> target = pick_target(g)) {
            co_await aim(g, *target);
            obey(g, order::fire);
        } else {
            co_await 200ms;
        }
    }
}

} // namespace

task<> gunner(game& g) {
    auto orders = g.orders.subscribe();
    for (;;) {
        std::optional<order> given = co_await coframe::alongside(orders, autopilot(g));
        g.gun.manned = true;
        g.stage.log("the player takes the cannon");
        while (given) {
            obey(g, *given);
            given = co_await coframe::with_timeout(orders, 8s);
        }
        g.gun.manned = false;
    }
}

} // namespace siege
