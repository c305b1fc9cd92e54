"""Edits a copy of the RPG's source while it plays. Usage: editing_test.py PROGRAM

Each edit shows wherever the game has got to, so the speed of the machine does not matter. The first keeps the game
from ending, and gives it a line to say every second.
"""

import json
import os
import subprocess
import sys

from live_game import LiveGame, copy_of_sources, edit, live_game

STORY = "scripts/story.cpp"
BEGINNING = "    g.has_story = true;\n"
CHANT = '    for (;;) co_await say(g, "Wren", "Again.");\n'


def verdict(game: LiveGame) -> str:
    """Waits for the next build, and gives "reloaded" or the error."""
    is_taken = game.expect("^rpg: (reloaded|the old code plays on)")[1] == "reloaded"
    return "reloaded" if is_taken else game.transcript[-2]


def expect_verdict(game: LiveGame, *parts: str) -> None:
    said = verdict(game)
    assert all(part in said for part in parts), f"{parts} are not in {said!r}:\n" + "\n".join(game.transcript)


with live_game(sys.argv[1], "--headless") as game:
    story = game.source / STORY
    game.expect("Elder Maud: Three hundred years")

    print("a line that is inserted before the present one is taken")
    line = game.edit(STORY, BEGINNING, BEGINNING + CHANT) + 1
    expect_verdict(game, "reloaded")
    game.expect("Wren: Again")
    chanting = story.read_bytes()

    print("a compile error is told with its line, and the old code plays on")
    game.edit(STORY, CHANT, "    co_await sya(g);\n")
    expect_verdict(game, f"{STORY}:{line}:", "sya")
    game.expect("Wren: Again")

    print("code that throws in the replay is refused")
    game.edit(STORY, "co_await sya(g);", 'throw std::runtime_error("a slip");')
    expect_verdict(game, f"{STORY}:", "a slip")
    game.expect("Wren: Again")

    print("a change to a shared header needs a restart, until it is taken back")
    game.edit("logic/world.hpp", "    int gold = 0;\n", "    int silver = 0;\n    int gold = 0;\n")
    expect_verdict(game, "logic/world.hpp", "restart")
    game.expect("Wren: Again")

    print("new text is taken, also from a file with an old date and with Windows' line endings")
    backup = story.with_suffix(".bak")
    backup.write_bytes(b"\xef\xbb\xbf" + chanting.replace(b"Again.", "Olé.".encode()).replace(b"\n", b"\r\n"))
    os.utime(backup, (0, 0))
    backup.replace(story)
    expect_verdict(game, "restart")
    game.edit("logic/world.hpp", "    int silver = 0;\n", "")
    expect_verdict(game, "reloaded")
    game.expect("Wren: Olé")

    print("code that throws later gives way to the code before it")
    game.edit(STORY, 'for (;;) co_await say(g, "Wren", "Olé.");',
              'for (const int start = g.state.frame;;) { co_await say(g, "Wren", "Oops."); '
              'if (g.state.frame != start) throw std::runtime_error("a late slip"); }')
    expect_verdict(game, "reloaded")
    expect_verdict(game, f"{STORY}:{line}:", "a late slip")
    game.expect("Wren: Olé")

print("a line that is removed or inserted above effects that have happened repeats none of them")
SHINY = '    co_await remark(g, fighter_names[queen], "Ooh. Shiny.");\n'
for new in ("", SHINY + SHINY):
    with copy_of_sources() as source:
        save = source / "save.json"
        story_so_far = subprocess.check_output([sys.argv[1], "--frame", "840", "--save", save], text=True)
        assert "Take 20 gold" in story_so_far.splitlines()[-1], story_so_far
        edit(source / STORY, SHINY, new)
        said = subprocess.check_output([sys.argv[1], "--live", "--source", source, "--load", save, "--frame", "1300",
                                        "--save", save], stderr=subprocess.STDOUT, text=True)
        assert "rpg: reloaded" in said and "old code" not in said, said
        saved = json.loads(save.read_text(encoding="utf-8"))
        assert any(script["kind"] == "patrol" for script in saved["scripts"]), "the opening has not ended"
        world = saved["kept"]["world"]
        assert (world["gold"], world["charms"]) == (20 + 30 * said.count("finds 30 gold"), 2), world
