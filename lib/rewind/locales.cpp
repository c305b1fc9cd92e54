#include "locales.hpp"

#include "../memory/sanitizer.hpp"
#include "../memory/side.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <iomanip>
#include <iostream>
#include <new>
#include <sstream>

namespace coframe::detail {
namespace {

/// Equal for the copies of one locale. Its operator== compares names, and two of one name have two caches.
std::uintptr_t identity_of(const std::locale& locale) noexcept {
    return reinterpret_cast<const raw_word*>(&locale)->value;
}

/// Only libstdc++ has such caches.
template <class Character>
void fill_caches([[maybe_unused]] const std::locale& locale) {
#if defined(__GLIBCXX__)
    std::basic_ostringstream<Character> stream;
    stream.imbue(locale);
    stream << 1 << std::put_money(1.0L, false) << std::put_money(1.0L, true);
#endif
}

void excuse_leak([[maybe_unused]] std::uintptr_t identity) noexcept {
#if defined(COFRAME_POISONS)
    __lsan_ignore_object(reinterpret_cast<const void*>(identity)); // NOLINT(performance-no-int-to-ptr)
#endif
}

COFRAME_READS_ANYTHING std::size_t count_words(const image_line* first, const image_line* end,
                                               std::uintptr_t wanted) noexcept {
    std::size_t count = 0;
    for (const auto* word = reinterpret_cast<const raw_word*>(first);
         word != reinterpret_cast<const raw_word*>(end); ++word)
        count += word->value == wanted ? 1 : 0;
    return count;
}

} // namespace

world_locales::world_locales() {
#if defined(__GLIBCXX__)
    const std::ios_base::Init streams;
    prepare(std::cout.getloc());
    prepare(std::cerr.getloc());
#endif
}

void world_locales::prepare_global() {
    // Microsoft's locale is not one pointer.
    if constexpr (sizeof(std::locale) == sizeof(void*)) prepare(std::locale{});
}

void world_locales::prepare(const std::locale& locale) {
    for (const std::locale& known : prepared_)
        if (identity_of(known) == identity_of(locale)) return;
    const side_guard outside{{}};
    fill_caches<char>(locale);
    fill_caches<wchar_t>(locale);
    prepared_.push_back(locale);
}

void world_locales::count_revived(const image_part& blocks) const noexcept {
    for (const std::locale& locale : prepared_) {
        // The classic locale is never destroyed.
        if (identity_of(locale) == identity_of(std::locale::classic())) continue;
        for (const line_run& run : blocks.runs) {
            const image_line* first = &blocks.lines[run.stored_at];
            for (auto count = count_words(first, first + (run.end - run.first), identity_of(locale));
                 count != 0; --count) {
                alignas(std::locale) std::array<std::byte, sizeof(std::locale)> room;
                ::new (room.data()) std::locale{locale};
                excuse_leak(identity_of(locale));
            }
        }
    }
}

} // namespace coframe::detail
