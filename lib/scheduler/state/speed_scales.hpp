#pragma once

#include "../../support/wide_product.hpp"

#include <coframe/detail/support/list.hpp>

#include <cstddef>

namespace coframe::detail {

/// The factors of a scope's live scales, and their product. It relies on each factor being removed
/// before it is destroyed.
class speed_scales {
public:
    struct factor : link<> {
        double value = 1;
    };

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] wide_product product() const noexcept {
        wide_product whole = nonzero_;
        if (zeros_ != 0) whole.multiply(0.0);
        return whole;
    }

    void add(factor& added) noexcept {
        factors_.push_back(added);
        ++size_;
        take_in(added);
    }

    void remove(factor& gone) noexcept {
        // Dividing leaves a trace in the last bit, so a few are multiplied afresh. Many would take too long.
        constexpr std::size_t few = 32;
        gone.unlink();
        if (--size_ > few) return gone.value == 0 ? static_cast<void>(--zeros_) : nonzero_.divide(gone.value);
        nonzero_ = {};
        zeros_ = 0;
        factors_.for_each([&](const factor& kept) { take_in(kept); });
    }

private:
    void take_in(const factor& one) noexcept {
        one.value == 0 ? static_cast<void>(++zeros_) : nonzero_.multiply(one.value);
    }

    list<factor> factors_;
    std::size_t size_ = 0;
    std::size_t zeros_ = 0;
    wide_product nonzero_;
};

} // namespace coframe::detail
