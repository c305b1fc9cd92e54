#!/usr/bin/env bash
# Usage: samples/rpg/film.sh [PROGRAM]
# Makes docs/images/live.gif anew: a copy of story.cpp is edited while the game runs on a virtual display. The film is
# in real time, so make it on a quiet machine.

# shellcheck source=samples/setup.sh
source "$(dirname "${BASH_SOURCE[0]}")/../setup.sh"

install_packages imagemagick xvfb xdotool fonts-dejavu-core
rpg=${1:-$root/build/samples/samples/rpg/rpg}
(($#)) || "$root/samples/run" rpg --help >/dev/null

old="A hundred gold for our lamplighter."
new="And nobody had to restart."
work=$(mktemp -d)
trap 'kill $(jobs -p); wait; rm -r "$work"' EXIT
cp -r "$root"/samples/rpg/{logic,scripts} "$work"
story=$work/scripts/story.cpp
source=$(<"$story")
line=$(grep -nF "$old" "$story" | cut -d: -f1)

frame=$("$rpg" --headless | grep -F "$old" | awk '{ print $1 }')
"$rpg" --frame "$frame" --save "$work/save.json" >/dev/null
Xvfb -displayfd 3 -screen 0 960x540x24 -fbdir "$work" -nocursor 3>"$work/display" &
until [[ -s $work/display ]]; do sleep 0.1; done
DISPLAY=:$(<"$work/display")
export DISPLAY SDL_RENDER_DRIVER=software SDL_FRAMEBUFFER_ACCELERATION=0
touch "$work/log"
"$rpg" --live --source "$work" --load "$work/save.json" 2>"$work/log" &

reloads() {
    ! grep "the old code" "$work/log" || fail "the scripts were not built"
    (($(grep -c reloaded "$work/log") >= $1))
}

# shoot PICTURES STATE TEXT: the screen, and the editor with TEXT in place of the old words.
shots=100
shoot() {
    for _ in $(seq "$1"); do
        shots=$((shots + 1))
        cp "$work/Xvfb_screen0" "$work/$shots.xwd"
        echo "story.cpp  $2" >"$work/$shots.title"
        sed -n "$((line - 2)),${line}s/^ *//p" <<<"${source/"$old"/$3}" >"$work/$shots.code"
        sleep 0.12
    done
}

until reloads 1; do sleep 0.5; done
sleep 4
shoot 8 "" "$old"
for ((typed = 0; typed < ${#new}; typed += 2)); do shoot 1 "(edited)" "${new:0:typed}|"; done
echo "${source/"$old"/$new}" >"$story"
until reloads 2; do shoot 1 "(saved)" "$new"; done
shoot 16 "(saved)" "$new"
xdotool key z
shoot 10 "(saved)" "$new"

for shot in $(seq 101 $shots); do
    convert -size 640x84 xc:'#14121f' -font DejaVu-Sans-Mono -pointsize 12 -kerning -0.4 -interline-spacing 3 \
        -fill '#f2b84b' -annotate +8+17 "$(<"$work/$shot.title")" -fill white -annotate +8+38 "$(<"$work/$shot.code")" \
        \( "$work/$shot.xwd" -scale 640x360 \) -append +repage "$work/$shot.png"
done
# One palette for all the pictures lets each keep only the pixels that change.
convert "$work"/*[05].png -append +dither -colors 96 -unique-colors "$work/palette.gif"
convert -delay 13 "$work"/*.png +dither -remap "$work/palette.gif" -fuzz 4% -layers Optimize "$root/docs/images/live.gif"
