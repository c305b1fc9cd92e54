#include "bodies.hpp"

#include <array>
#include <mutex>

namespace siege {

void prepare_for_threads(b2World& physics) {
    // Continuous collision counts its calls in globals, as sensors do.
    physics.SetContinuousPhysics(false);

    // The first contact in the process fills a table, with no lock.
    static std::once_flag filled;
    std::call_once(filled, [] {
        const auto scratch = std::make_unique<b2World>(b2Vec2_zero);
        std::array<entity, 2> pair;
        for (entity& thing : pair) {
            thing.is = kind::bomb;
            thing.half_size = {1, 1};
            give_body(*scratch, thing);
        }
        scratch->Step(1, 1, 1);
    });
}

void give_body(b2World& physics, entity& thing) {
    b2PolygonShape box;
    b2CircleShape circle;
    b2FixtureDef fixture;
    if (thing.is == kind::land || thing.is == kind::crate) {
        box.SetAsBox(thing.half_size.x, thing.half_size.y);
        fixture.shape = &box;
    } else if (thing.is == kind::balloon || thing.is == kind::bomb) {
        circle.m_radius = thing.half_size.x;
        fixture.shape = &circle;
    } else {
        return;
    }
    fixture.density = thing.is == kind::bomb ? 3 : 1;
    fixture.friction = 0.6F;

    b2BodyDef body;
    body.type = thing.is == kind::land ? b2_staticBody : b2_dynamicBody;
    body.position = thing.now.position;
    body.angularDamping = thing.is == kind::bomb ? 6 : 0;
    body.userData.pointer = static_cast<std::uintptr_t>(thing.id);
    thing.body.reset(physics.CreateBody(&body));
    thing.body->CreateFixture(&fixture);
}

entity_id owner_of(b2Body& body) {
    return static_cast<entity_id>(body.GetUserData().pointer);
}

} // namespace siege
