#include "game.hpp"

#include <coframe/coframe.hpp>

namespace siege {
namespace {

using namespace std::chrono_literals;
using coframe::task;

task<> fade_away(world& w, entity_id self) {
    co_await coframe::tween(w.field(self, &entity::progress), 1.0F, 800ms, coframe::ease::out_cubic);
    w.remove(self);
}

task<> flash(world& w, entity_id self) {
    w.at(self).glow = 1;
    co_await coframe::tween(w.field(self, &entity::glow), 0.0F, 200ms);
}

void shatter(game& g, entity_id self, int points) {
    g.score += points;
    add_effect(g, kind::splinters, g.stage.at(self).now.position, 2);
    g.stage.remove(self);
}

task<> crate(game& g, entity_id self) {
    auto hits = g.stage.at(self).hit.subscribe(); // two contacts in one frame are both seen
    while (g.stage.at(self).progress < 1) {
        const float speed = co_await hits;
        if (speed < 4) continue;
        g.stage.at(self).progress += speed / 18;
        g.stage.at(self).scripts.spawn(flash(g.stage, self));
    }
    shatter(g, self, 10);
}

/// Runs before physics, so its force acts in the same frame.
task<> hover(world& w, entity_id self) {
    const b2Vec2 home = w.at(self).now.position;
    for (float time = 0;;) {
        const coframe::tick_info tick = co_await coframe::next_frame;
        time += tick.delta;
        b2Body& body = *w.at(self).body;
        const b2Vec2 goal = home + b2Vec2{0.5F * std::sin(time * 0.7F), 0.4F * std::sin(time * 1.3F)};
        const b2Vec2 pull = 6 * (goal - body.GetPosition()) - 3 * body.GetLinearVelocity();
        body.ApplyForceToCenter(body.GetMass() * (pull + b2Vec2{0, world::gravity}), true);
    }
}

task<> balloon(game& g, entity_id self) {
    auto hits = g.stage.at(self).hit.subscribe();
    co_await coframe::alongside(hits, hover(g.stage, self));
    g.stage.log("a balloon bursts");
    shatter(g, self, 50);
}

void explode(game& g, b2Vec2 centre) {
    constexpr float reach = 3.2F;
    for (const entity& thing : g.stage.entities()) {
        b2Vec2 away = thing.now.position - centre;
        const float strength = 1 - away.Normalize() / reach;
        if (!is_target(thing) || strength <= 0) continue;
        thing.body->ApplyLinearImpulse(18 * strength * (away + b2Vec2{0, 0.5F}), centre, true);
        g.stage.at(thing.id).hit.notify(22 * strength);
    }
    add_effect(g, kind::blast, centre, reach);
}

task<> bomb(game& g, entity_id self) {
    auto hits = g.stage.at(self).hit.subscribe();
    const auto touched = co_await coframe::with_timeout(hits, 5s);
    if (touched) co_await flash(g.stage, self);
    explode(g, g.stage.at(self).now.position);
    g.stage.remove(self);
}

} // namespace

void add_crate(game& g, b2Vec2 position) {
    const entity& made = g.stage.add(kind::crate, position, {0.6F, 0.6F});
    made.scripts.spawn(crate(g, made.id));
}

void add_balloon(game& g, b2Vec2 position) {
    const entity& made = g.stage.add(kind::balloon, position, {0.8F, 0.8F});
    made.scripts.spawn(balloon(g, made.id));
}

void add_bomb(game& g, b2Vec2 position, b2Vec2 velocity) {
    const entity& made = g.stage.add(kind::bomb, position, {0.32F, 0.32F});
    made.body->SetLinearVelocity(velocity);
    made.scripts.spawn(bomb(g, made.id));
}

void add_effect(game& g, kind is, b2Vec2 position, float radius) {
    const entity& made = g.stage.add(is, position, {radius, radius});
    made.scripts.spawn(fade_away(g.stage, made.id));
}

} // namespace siege
