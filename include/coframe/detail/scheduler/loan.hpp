#pragma once

#include <coframe/detail/scheduler/waiter.hpp>

#include <memory>

namespace coframe::detail {

/// Something that a wait lends to the code inside it. A caller outlasts its callees, so it needs no care.
class loan : public pooled {
public:
    loan() noexcept = default;
    loan(const loan&) = delete;
    virtual ~loan() = default;
};

inline void prepare_loan(strand&) {}
inline void end_loan(const strand&, std::unique_ptr<loan>) noexcept {}

} // namespace coframe::detail
