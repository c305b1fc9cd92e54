namespace rpg {
struct game;
void define_scripts(game& g);
} // namespace rpg

// The one name that the plug-in exports.
extern "C" [[gnu::visibility("default")]] void rpg_define_scripts(rpg::game& g) {
    rpg::define_scripts(g);
}
