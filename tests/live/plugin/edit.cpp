#include "../edit.hpp"

#ifndef READING
#define READING 6
#endif
#ifndef SLIP
#define SLIP none
#endif

namespace live {

#ifndef LACKS_A_FUNCTION
edit this_edit() {
    return {word(), READING, slip::SLIP};
}
#endif

#ifndef LACKS_ITS_ENTRY
extern "C" [[gnu::visibility("default")]] void define_scripts(game& g) {
    define_scene(g);
}
#endif

} // namespace live
