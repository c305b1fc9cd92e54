#pragma once

#include <coframe/detail/scheduler/call_site.hpp>

namespace coframe::detail {

struct strand;

/// Is told where a saved script passes between its own code and a wait or an effect. The calls need not come
/// in pairs: a turn may end in between.
class code_listener {
public:
    virtual void on_code_begin(const strand& runner, call_site where) noexcept = 0;
    virtual void on_code_end(const strand& runner, call_site where) noexcept = 0;

protected:
    ~code_listener() = default;
};

} // namespace coframe::detail
