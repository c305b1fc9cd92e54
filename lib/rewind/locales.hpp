#pragma once

#include <coframe/detail/rewind/image.hpp>

#include <locale>
#include <vector>

namespace coframe::detail {

/// Lets the streams and regular expressions in a world use the program's global locale, which lies outside.
class world_locales {
public:
    world_locales();

    /// Before a visit. A locale fills its caches when they are first used, which must not be in a world.
    void prepare_global();

    /// After a restore. Each copy of a locale that it has brought back will be destroyed once more than it
    /// was made, so this makes as many copies that are never destroyed.
    void count_revived(const image_part& blocks) const noexcept;

private:
    void prepare(const std::locale& locale);

    std::vector<std::locale> prepared_;
};

} // namespace coframe::detail
