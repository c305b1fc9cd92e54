#include "fuzz_target.hpp"

#include "program.hpp"

#include <stdexcept>

namespace {

using namespace playing;

void require_stable(const journal& j) {
    const std::string text = j.save().dump();
    if (from_text(text).save().dump() != text) throw std::logic_error("a load changed this save: " + text);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(data, data + size);
    journal loaded;
    try {
        loaded = from_text(text);
    } catch (const journal_error&) {
        return 0;
    } catch (const std::length_error&) {
        return 0;
    }
    require_stable(loaded);

    const json seed = json::parse(text)["seed"];
    game g{generated_script(seed.is_number_unsigned() ? seed.get<std::uint32_t>() : 0),
           60,
           {},
           std::move(loaded)};
    g.scripts.on_error([](const coframe::script_failure&) {}); // the save need not fit the script
    require_stable(g.j);
    g.scripts.flush();
    for (int round = 0; round < 3; ++round, g.tick(5)) require_stable(g.j);
    g.main.cancel();
    require_stable(g.j);
    return 0;
}
