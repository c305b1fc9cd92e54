#include "headless.hpp"

#include "console.hpp"
#include "logic/bot.hpp"
#include "replay/recording_file.hpp"
#include "replay/replay.hpp"

#include <cinttypes>
#include <stdexcept>

namespace duel {
namespace {

using namespace std::chrono_literals;

/// A bot at one end of a link, for one match.
class contestant {
public:
    contestant(link& wire, std::size_t side, const options& chosen, bool is_ours)
        : link_(wire, chosen.quality, chosen.seed + 1000 * static_cast<std::uint32_t>(side)),
          peer_(link_, {.side = side,
                        .listeners = {.record =
                                          [this, is_ours](std::size_t frame, const cue& what) {
                                              if (last_frame_) return;
                                              if (is_ours) print_cue(frame, what);
                                              if (what.kind == cue_kind::match_won) last_frame_ = frame;
                                          }},
                        .fault = is_ours ? chosen.fault : 0}),
          bot_(peer_.state(), side, chosen.seed) {}

    void step() {
        link_.pass_frame();
        peer_.step([&] { return bot_.think(); });
    }

    /// Whether both sides have all that they need to judge the match, or no more can come.
    [[nodiscard]] bool is_done() const {
        const std::optional<std::size_t> last = peer_.mismatch() ? peer_.mismatch() : last_frame_;
        return link_.is_closed() ||
               (last && peer_.hashes().theirs.size() >= *last && peer_.hashes().delivered() >= *last);
    }

    /// The frame in which the match was won. Throws std::runtime_error unless both sides agree up to it.
    [[nodiscard]] std::size_t length() const {
        if (!last_frame_ || peer_.agreed() < *last_frame_) throw std::runtime_error(peer_.trouble());
        return *last_frame_;
    }

    /// Up to where the match was won, or as far as it came.
    [[nodiscard]] recording match() const { return recording_of(peer_, last_frame_.value_or(SIZE_MAX)); }

    [[nodiscard]] const peer& end() const { return peer_; }

private:
    std::optional<std::size_t> last_frame_;
    poor_link link_;
    peer peer_;
    bot bot_;
};

struct account {
    const std::vector<buttons>& inputs;
    const std::vector<std::uint64_t>& hashes;
};

bool judge(std::size_t frames, std::size_t rollbacks, const account& host, const account& guest) {
    game plain;
    for (std::size_t i = 0; i < frames; ++i) plain.play({host.inputs.at(i), guest.inputs.at(i)});
    const std::uint64_t host_hash = host.hashes.at(frames - 1);
    const std::uint64_t guest_hash = guest.hashes.at(frames - 1);
    std::printf("%zu frames, %zu rollbacks, host %016" PRIx64 ", guest %016" PRIx64 ", no network %016" PRIx64
                "\n",
                frames, rollbacks, host_hash, guest_hash, plain.hash);
    return host_hash == plain.hash && guest_hash == plain.hash;
}

void require_answer(const enet_link& wire) {
    if (wire.is_closed() && !wire.has_met())
        throw std::runtime_error("no answer from " + to_string(wire.place()));
}

bool play_both_sides(const options& chosen, const recorder& file) {
    enet_link host_wire{enet_link::role::host, {"127.0.0.1", 0}};
    enet_link guest_wire{enet_link::role::guest, host_wire.place()};
    while (!host_wire.has_met()) {
        guest_wire.wait(1ms);
        host_wire.wait(1ms);
        require_answer(guest_wire);
    }

    contestant host{host_wire, 0, chosen, true};
    contestant guest{guest_wire, 1, chosen, false};
    while (!host.is_done() || !guest.is_done()) {
        host.step();
        guest.step();
    }
    file.write(host.match());
    const peer& a = host.end();
    const peer& b = guest.end();
    return judge(host.length(), a.counts().rollbacks + b.counts().rollbacks,
                 {a.inputs().ours, a.hashes().ours}, {b.inputs().ours, b.hashes().ours});
}

bool play_one_side(const options& chosen, const recorder& file) {
    const std::unique_ptr<enet_link> wire = open_link(chosen);
    while (!wire->has_met()) {
        wire->wait(100ms);
        require_answer(*wire);
    }

    // It plays as far ahead as it may, so it is as fast as a bot on the other side, or as slow as a person.
    contestant ours{*wire, chosen.host ? 0U : 1U, chosen, true};
    const peer& end = ours.end();
    while (!ours.is_done()) {
        const std::uint64_t before = end.state().frame();
        ours.step();
        if (end.state().frame() == before) wire->wait(10ms);
    }
    file.write(ours.match());
    const account here{end.inputs().ours, end.hashes().ours};
    const account there{end.inputs().theirs, end.hashes().theirs};
    return judge(ours.length(), end.counts().rollbacks, chosen.host ? here : there,
                 chosen.host ? there : here);
}

} // namespace

bool play_headless(const options& chosen) {
    const recorder file{chosen.record};
    return chosen.is_remote() ? play_one_side(chosen, file) : play_both_sides(chosen, file);
}

void print_replay(const std::string& file) {
    replay match{read_recording(file)};
    while (match.step())
        for (const cue& what : match.state().cues) print_cue(match.frame(), what);
    std::printf("%zu frames, hash %016" PRIx64 "\n", match.length(), match.state().hash);
}

} // namespace duel
