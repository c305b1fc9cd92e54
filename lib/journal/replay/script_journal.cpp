#include "script_journal.hpp"

namespace coframe::detail {

struct journal_book_access {
    static std::shared_ptr<journal_state>& of(journal& progress) noexcept { return progress.book_; }
};

void script_journal::open(ref<game_context> context, journal old) {
    std::shared_ptr<journal_state>& book = journal_book_access::of(old);
    if (!book) book = share_pooled<journal_state>();
    if (book.use_count() != 1 || book->level() != 1 || book->run->game())
        bad_value("adopt needs a journal that no script is using");
    book->run->join_game(std::move(context));
    journal_book_access::of(progress_) = book_ = book;
}

void script_journal::read(ref<game_context> context, const save_field& saved, frame_rate rate,
                          event_reader& events) {
    if (const auto stray = saved.find("stray")) stray_.emplace(stray->text());
    loose_.read(saved);
    journal_book_access::of(progress_) = book_ = read_book(saved, rate, events);
    book_->run->join_game(std::move(context));
}

void script_journal::add_events(event_numbers& numbers) const {
    numbers.add(*book_);
}

void script_journal::write(nlohmann::json& saved, frame_rate rate, const event_numbers&) const {
    auto& fields = saved.get_ref<nlohmann::json::object_t&>();
    if (const pooled_string* stray = stray_ ? &*stray_ : book_->run->first_stray())
        fields.emplace("stray", std::string{*stray});
    loose_.write(fields, book_->run->is_replaying());
    write_book(*book_, rate, saved);
}

bool script_journal::allows_effects(const strand& runner) const noexcept {
    return book_->run->is_in_effect() || !book_->run->is_checked(runner);
}

void script_journal::check_wait(const strand& runner, wait_sort sort, std::string_view wait_kind) {
    book_->run->check_wait(runner, sort, wait_kind);
}

void script_journal::note_subscription(const strand& runner, counted& box) noexcept {
    if (book_->run->is_checked(runner)) loose_.add(static_cast<mailbox&>(box));
}

void script_journal::note_hold(const strand& runner, counted* claim) noexcept {
    if (book_->run->is_checked(runner)) loose_.add(static_cast<gate_claim*>(claim));
}

} // namespace coframe::detail
