#pragma once

#include "entity.hpp"

namespace siege {

/// Keeps a physics world clear of Box2D's global variables, so that others can step at the same time.
void prepare_for_threads(b2World& physics);

/// Makes the body that suits the entity's kind, if any does.
void give_body(b2World& physics, entity& thing);

[[nodiscard]] entity_id owner_of(b2Body& body);

} // namespace siege
