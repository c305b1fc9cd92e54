#include "edited_stories.hpp"

#include <coframe/coframe.hpp>
#include <coframe/saved_scripts.hpp>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace whole_games {
namespace stories {
namespace {

using coframe::frames;
using coframe::journal;
using coframe::task;

enum class act : std::uint8_t { say, pay, ask, walk, scene, chapter, together, hurried, twice };
constexpr std::array act_names{"say",     "pay",      "ask",     "walk", "scene",
                               "chapter", "together", "hurried", "twice"};
constexpr std::size_t most_beats = 96;

struct beat {
    act what;
    std::size_t id;
    int length; // in letters or frames
    bool is_named;
    std::vector<beat> parts;
};

class author {
public:
    explicit author(std::uint32_t seed)
        : edits_only_dialogue(seed % 4 == 1), random_(seed), names_all_questions_(seed % 4 != 0) {}

    beat story() { return group(act::scene, 2, 3 + below(4)); }

    /// Changes one list of beats, anywhere in the story.
    void edit(beat& story) {
        std::vector<std::vector<beat>*> lists;
        collect(story, lists);
        std::vector<beat>& list = *lists[below(2) == 0 ? 0 : below(lists.size())];
        const auto somewhere = [&](std::size_t more) {
            return list.begin() + static_cast<std::ptrdiff_t>(below(list.size() + more));
        };
        const std::size_t how = below(4);
        if (edits_only_dialogue) {
            edit_dialogue(list, somewhere(0), how);
        } else if (how == 0) {
            beat added = any(static_cast<int>(below(2)));
            list.insert(somewhere(1), std::move(added));
        } else if (how == 1 && list.size() > 1) {
            list.erase(somewhere(0));
        } else if (how == 2) {
            const auto first = somewhere(0);
            const auto second = somewhere(0);
            if (first != second) std::iter_swap(first, second);
        } else {
            const int length = 1 + static_cast<int>(below(6));
            somewhere(0)->length = length;
        }
    }

    const bool edits_only_dialogue;
    bool has_cut_dialogue = false;

private:
    void edit_dialogue(std::vector<beat>& list, std::vector<beat>::iterator place, std::size_t how) {
        const bool is_line = place->what == act::say && !place->is_named;
        if (is_line && how == 0 && list.size() > 1) {
            list.erase(place);
            has_cut_dialogue = true;
        } else if (place->what == act::say || place->what == act::ask) {
            const int length = 1 + static_cast<int>(below(6));
            has_cut_dialogue = has_cut_dialogue || length < place->length;
            place->length = length;
        } else {
            list.insert(place, make(act::say))->is_named = false;
        }
    }

    std::size_t below(std::size_t limit) { return random_() % limit; }

    beat make(act what) {
        const int length = 1 + static_cast<int>(below(4));
        const bool is_named = below(4) == 0 || (what == act::ask && names_all_questions_);
        return {what, made_++, length, is_named, {}};
    }

    beat group(act what, int depth, std::size_t count) {
        beat made = make(what);
        while (made.parts.size() < count) made.parts.push_back(any(depth));
        return made;
    }

    beat any(int depth) {
        constexpr std::array leaves{act::say, act::say, act::say, act::pay, act::pay, act::ask, act::walk};
        // An answer can go astray only among several questions with no names.
        if (!names_all_questions_ && below(2) == 0) return make(act::ask);
        if (depth == 0 || below(3) != 0 || made_ > most_beats / 2) return make(leaves[below(leaves.size())]);
        auto what = static_cast<act>(static_cast<std::size_t>(act::scene) + below(5));
        // Under a time limit, the length of a line decides what happens.
        if (what == act::hurried && edits_only_dialogue) what = act::scene;
        return group(what, depth - 1, 2 + below(2));
    }

    void collect(beat& b, std::vector<std::vector<beat>*>& lists) const {
        const bool are_branches = b.what == act::together;
        if (!b.parts.empty() && !(are_branches && edits_only_dialogue)) lists.push_back(&b.parts);
        for (beat& part : b.parts) collect(part, lists);
    }

    std::mt19937 random_;
    bool names_all_questions_;
    std::size_t made_ = 0;
};

std::string to_string(const beat& b) {
    std::string text = act_names[static_cast<std::size_t>(b.what)] + std::to_string(b.id) +
                       (b.is_named ? "\"" : ":") + std::to_string(b.length);
    for (const beat& part : b.parts) text += (&part == b.parts.data() ? "(" : ", ") + to_string(part);
    return b.parts.empty() ? text : text + ')';
}

struct facts {
    int frame = 0;
    std::vector<int> paid = std::vector<int>(most_beats);
    std::vector<int> places = std::vector<int>(most_beats);
    bool operator==(const facts&) const = default;
    NLOHMANN_DEFINE_TYPE_INTRUSIVE(facts, frame, paid, places)
};

/// Each walk has a target of its own, and each question an answer of its own.
int mark_of(std::size_t id) {
    return 100 + static_cast<int>(id);
}

class stage {
public:
    stage(const beat& story, const char* release) {
        scripts_.on_error([this](const coframe::script_failure& failure) { fault = to_string(failure); });
        saves.set_release(release);
        saves.keep("facts", w);
        saves.define("story", [this, &story] { return play(story); });
        id_ = saves.spawn("", "story");
    }

    [[nodiscard]] bool is_over() const { return !saves.is_running(id_); }

    void play_frame() {
        if (++w.frame % 3 == 0)
            for (std::size_t id = 0; id < most_beats; ++id) answers_[id].notify(mark_of(id));
        scripts_.tick();
        coframe::detail::validate(saves);
    }

    void play_to_the_end() {
        while (!is_over() && w.frame < 2000) play_frame();
    }

    facts w;
    std::string fault;
    bool has_misheard = false;
    int speakers = 0;

private:
    task<> say(int letters) {
        ++speakers;
        const coframe::finally done{[this] { --speakers; }};
        for (int letter = 0; letter < letters; ++letter) co_await frames(1);
    }

    template <class T>
    static task<T> perhaps_named(const beat& b, const std::string& name, task<T> work) {
        if (b.is_named) return journal::step(name, std::move(work));
        return work;
    }

    task<int> ask(const beat& b) {
        co_await say(b.length);
        const std::optional<int> answer = co_await coframe::with_timeout(answers_[b.id], frames(9));
        co_return answer.value_or(mark_of(b.id));
    }

    task<> play_parts(const beat& b) {
        for (const beat& part : b.parts) co_await play(part);
    }

    task<> play_together(const beat& b) {
        std::vector<task<>> arms;
        arms.reserve(b.parts.size());
        for (const beat& part : b.parts) arms.push_back(play(part));
        return coframe::all(std::move(arms));
    }

    task<> play(const beat& b) {
        const std::string name = "beat " + std::to_string(b.id);
        const auto again = [this, &b] { return play_parts(b); };
        switch (b.what) {
        case act::say: co_await perhaps_named(b, name, say(b.length)); break;
        case act::pay: journal::once(name, [&] { ++w.paid[b.id]; }); break;
        case act::ask: {
            const int answer = co_await perhaps_named(b, name, ask(b));
            has_misheard = has_misheard || answer != mark_of(b.id);
            break;
        }
        case act::walk: {
            const auto place = [this, &b]() -> int& { return w.places[b.id]; };
            co_await coframe::tween(place, mark_of(b.id), frames(b.length));
            break;
        }
        case act::scene: co_await play_parts(b); break;
        case act::chapter: co_await journal::step(name, play_parts(b)); break;
        case act::together: co_await play_together(b); break;
        case act::hurried: co_await coframe::with_timeout(play_parts(b), frames(2 * b.length)); break;
        case act::twice: co_await coframe::repeated(2, again); break;
        }
    }

    std::array<coframe::event<int>, most_beats> answers_;
    coframe::saved_id id_;
    coframe::scheduler scripts_;

public:
    coframe::saved_scripts saves{scripts_};
};

struct duty {
    int least = 0;
    int most = 0;
    act what = act::say;
    bool is_folded = false;
};

/// How often each beat is played, if the story is played from its start.
void note_duties(const beat& b, duty each, std::vector<duty>& duties) {
    each.what = b.what;
    duties[b.id] = each;
    if (b.what == act::twice) each = {each.least * 2, each.most * 2, each.what, each.is_folded};
    if (b.what == act::hurried) each.least = 0;
    each.is_folded = each.is_folded || b.what == act::chapter || b.what == act::hurried;
    for (const beat& part : b.parts) note_duties(part, each, duties);
}

std::vector<duty> duties_of(const beat& story) {
    std::vector<duty> duties(most_beats);
    note_duties(story, {1, 1}, duties);
    return duties;
}

std::string first_wrong(const stage& ended, const std::vector<duty>& before, const std::vector<duty>& after) {
    if (ended.has_misheard) return "an answer has gone to another question";
    for (std::size_t id = 0; id < most_beats; ++id) {
        const std::string name = std::to_string(id);
        if (ended.w.paid[id] > std::max(before[id].most, after[id].most))
            return "pay" + name + " is repeated";
        // A step that has finished stays finished, whatever a patch adds inside it.
        if (after[id].least == 0 || (before[id].most == 0 && after[id].is_folded)) continue;
        if (after[id].what == act::pay && ended.w.paid[id] < after[id].least)
            return "pay" + name + " is lost";
        if (after[id].what == act::walk && ended.w.places[id] != mark_of(id))
            return "walk" + name + " is lost";
    }
    return {};
}

std::string try_save(const nlohmann::json& saved, const beat& story, const beat& patched, verdict& result) {
    stage loaded{patched, "2"};
    const bool is_reported = !loaded.saves.load(saved).empty();
    coframe::detail::validate(loaded.saves);
    ++result.saves;
    result.alarms += is_reported ? 1 : 0;

    loaded.play_frame();
    stage next{patched, "2"};
    const nlohmann::json next_save = loaded.saves.save();
    const auto shown = [&] { return '\n' + next_save["scripts"].dump(); };
    const std::vector<coframe::load_problem> again = next.saves.load(next_save);
    if (!again.empty()) return "its next save has a problem: " + to_string(again.front()) + shown();
    loaded.play_to_the_end();
    next.play_to_the_end();
    if (!loaded.fault.empty()) return loaded.fault;
    if (!loaded.is_over()) return "it never ends";
    if (next.w != loaded.w) return "its next save goes on otherwise" + shown();
    return is_reported ? "" : first_wrong(loaded, duties_of(story), duties_of(patched));
}

} // namespace
} // namespace stories

verdict try_edited_story(std::uint32_t seed) {
    using namespace stories;
    author writer{seed};
    const beat story = writer.story();
    beat patched = story;
    for (std::uint32_t edits = seed % 3 == 0 ? 2 : 1; edits != 0; --edits) writer.edit(patched);

    verdict result;
    for (stage first{story, "1"}; !first.is_over() && result.fault.empty(); first.play_frame()) {
        const nlohmann::json saved = first.saves.save();
        const bool must_be_clean =
            writer.edits_only_dialogue && (!writer.has_cut_dialogue || first.speakers == 0);
        const std::uint64_t alarms = result.alarms;
        std::string fault = first.fault + try_save(saved, story, patched, result);
        if (fault.empty() && must_be_clean && result.alarms != alarms) fault = "edited dialogue is reported";
        if (!fault.empty())
            result.fault = "seed " + std::to_string(seed) + ", saved in " + std::to_string(first.w.frame) +
                           ": " + fault + '\n' + stories::to_string(story) + '\n' +
                           stories::to_string(patched) + '\n' + saved["scripts"].dump();
    }
    return result;
}

} // namespace whole_games
