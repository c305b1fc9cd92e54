#include "measure/table.hpp"
#include "story.hpp"

#include <array>
#include <cstdlib>
#include <iostream>

// One scene as command lists, as coroutines and on fibers. Start reading in scene/.

int main(int argc, char**) {
    if (argc > 1) {
        std::cerr << "compare takes no arguments. It plays one scene in each style, and measures them.\n";
        return EXIT_FAILURE;
    }

    using namespace compare;
    const std::array styles{lists(), coroutines(), fibers(), adapted_lists()};
    if (!play_side_by_side(styles, scene_keys(), std::cout)) return EXIT_FAILURE;
    std::cout
        << "The last column is run_commands: the steps are a list of bool, and the battle is the first\n"
           "column's list of flags, unchanged.\n\n";
    print_table(std::cout);
}
