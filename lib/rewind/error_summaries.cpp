#include "error_summaries.hpp"

#include "../memory/world_heap.hpp"

#include <coframe/detail/support/errors.hpp>
#include <coframe/journal_error.hpp>
#include <coframe/rewind_malloc.hpp>

#include <cstring>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>

namespace coframe::detail {

#if COFRAME_HAS_EXCEPTIONS

namespace {

template <class Error>
error_summary summary_as(const char* text) noexcept {
    return {[](const char* copied) { return std::make_exception_ptr(Error{copied}); }, text};
}

} // namespace

error_summary summarise_current_exception() noexcept {
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return {[](const char*) { return std::make_exception_ptr(std::bad_alloc{}); }, ""};
    } catch (const journal_error& error) {
        return summary_as<journal_error>(error.what());
    } catch (const std::domain_error& error) {
        return summary_as<std::domain_error>(error.what());
    } catch (const std::invalid_argument& error) {
        return summary_as<std::invalid_argument>(error.what());
    } catch (const std::length_error& error) {
        return summary_as<std::length_error>(error.what());
    } catch (const std::out_of_range& error) {
        return summary_as<std::out_of_range>(error.what());
    } catch (const std::logic_error& error) {
        return summary_as<std::logic_error>(error.what());
    } catch (const std::range_error& error) {
        return summary_as<std::range_error>(error.what());
    } catch (const std::overflow_error& error) {
        return summary_as<std::overflow_error>(error.what());
    } catch (const std::underflow_error& error) {
        return summary_as<std::underflow_error>(error.what());
    } catch (const std::exception& error) {
        return summary_as<std::runtime_error>(error.what());
    } catch (const std::string& text) {
        return summary_as<std::runtime_error>(text.c_str());
    } catch (const char* text) { // NOLINT(misc-throw-by-value-catch-by-reference)
        return summary_as<std::runtime_error>(text ? text : "an unknown error");
    } catch (...) {
        return summary_as<std::runtime_error>("an exception that is not a std::exception");
    }
}

#endif

/// It lies in the world, and may take the room that is kept there for failures.
class error_summaries::stand_in final : public error_stand_in {
public:
    stand_in(error_summaries& keeper, std::exception_ptr original) noexcept : keeper_(keeper) {
        hold(std::move(original));
    }
    stand_in(const stand_in&) = delete;
    ~stand_in() override { rewind_free(text_); }

    static void* operator new(std::size_t bytes) noexcept { return take(bytes); }
    static void operator delete(void* block) noexcept { rewind_free(block); }

    std::exception_ptr error() noexcept override {
        if (held) return held;
        std::exception_ptr made;
        const std::exception_ptr failed = exception_from([&] { made = make_(text_ ? text_ : ""); });
        if (failed) made = failed;
        // Inside, all who ask during this visit get the same one.
        if (this_side.holds(this)) hold(made);
        return made;
    }

    /// For when it leaves the list.
    void let_go() noexcept {
        const std::exception_ptr original = std::exchange(held, nullptr);
        if (!make_ && is_shared()) summarise(original);
    }

    std::exception_ptr held; // only while it is listed
    stand_in* older = nullptr;

private:
    static void* take(std::size_t bytes) noexcept {
        return this_side.heap->take(bytes, alignof(stand_in), world_heap::urgency::failure);
    }

    void hold(std::exception_ptr exception) noexcept {
        held = std::move(exception);
        retain(*this);
        older = std::exchange(keeper_.newest_, this);
    }

    void summarise([[maybe_unused]] const std::exception_ptr& original) noexcept {
#if COFRAME_HAS_EXCEPTIONS
        try {
            std::rethrow_exception(original);
        } catch (...) {
            const error_summary summary = summarise_current_exception();
            make_ = summary.make;
            const std::size_t bytes = std::strlen(summary.text) + 1;
            text_ = static_cast<char*>(take(bytes));
            if (text_) std::memcpy(text_, summary.text, bytes);
        }
#endif
    }

    error_summaries& keeper_;
    decltype(error_summary::make) make_ = nullptr;
    char* text_ = nullptr; // null if there was no room for it
};

ref<error_stand_in> error_summaries::stand_in_for(const std::exception_ptr& error) noexcept {
    // One failure reaches its keepers in quick succession, so only the newest are looked at. Those that
    // nothing keeps any more end here, and do not pile up in a long visit.
    stand_in** link = &newest_;
    for (int tried = 0; *link && tried < 16; ++tried) {
        stand_in& listed = **link;
        if (listed.held == error) return ref<error_stand_in>{&listed};
        if (listed.is_shared()) {
            link = &listed.older;
            continue;
        }
        *link = std::exchange(listed.older, nullptr);
        release(listed);
        link = &newest_; // an exception's destructor may have changed the list
    }
    return ref<error_stand_in>{new stand_in{*this, error}};
}

void error_summaries::let_go_of_originals() noexcept {
    while (stand_in* listed = newest_) {
        newest_ = std::exchange(listed->older, nullptr);
        listed->let_go();
        release(*listed);
    }
}

} // namespace coframe::detail
