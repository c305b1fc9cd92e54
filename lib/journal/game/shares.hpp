#pragma once

#include "saved_game.hpp"

// A punch or a tween_by has a share in its value. One that no save holds, because its script is a plain one
// or it is in a restartable, must neither leave that share in a save nor take it out of a loaded value.

namespace coframe::detail {

/// While it lives, the values are without the shares of those that will not go on from a save. Afterwards
/// they are as before, bit for bit. With `is_same_host`, the host's scripts outside the saved scopes do go
/// on.
class lifted_shares {
public:
    lifted_shares(const saved_game& game, bool is_same_host);
    lifted_shares(const lifted_shares&) = delete;
    ~lifted_shares();

private:
    lifted_shares() noexcept = default;

    pooled_vector<ref<counted>> lifted_;
};

/// Has each punch take its share back now, before the values are replaced. It goes on in its next tick.
void take_back_punches(const saved_game& game);

} // namespace coframe::detail
