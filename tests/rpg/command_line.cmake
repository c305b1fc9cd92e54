include("${CMAKE_CURRENT_LIST_DIR}/run_rpg.cmake")

run_rpg(0)
expect_match("${err}" "no display")
expect_match("${out}" "[0-9]+  Victory, with [0-9]+ gold.\n$")

run_rpg(0 --help)
expect_match("${out}" "--screenshot FILE.*--load FILE.*--trace FILE.*F5")

# The title, the village, the cave and a battle each give a picture of their own.
foreach(frame IN ITEMS 1 1000 2500 5200)
    run_rpg(0 --screenshot ${frame}.png --frame ${frame})
    file(READ "${SCRATCH}/${frame}.png" header LIMIT 24 HEX)
    expect_match("${header}" "^89504e47.*000003c00000021c$") # a PNG of 960 by 540
    file(MD5 "${SCRATCH}/${frame}.png" picture)
    if(picture IN_LIST pictures)
        message(FATAL_ERROR "frame ${frame} looks like an earlier one")
    endif()
    list(APPEND pictures ${picture})
endforeach()

run_rpg(0 --screenshot inspected.png --frame 5200 --inspector)
file(MD5 "${SCRATCH}/inspected.png" inspected)
if(inspected STREQUAL picture)
    message(FATAL_ERROR "--inspector drew nothing")
endif()

run_rpg(0 --frame 100 --trace trace.json)
file(READ "${SCRATCH}/trace.json" trace)
string(JSON kind TYPE "${trace}") # stops here unless it is JSON
expect_match("${trace}" "story")

file(WRITE "${SCRATCH}/bad.json" "{\"rpg_save\": 1")
run_rpg(1 --headless --load bad.json)
expect_match("${err}" "Cannot load bad.json: .*damaged")
expect_match("[${out}]" "^\\[\\]$") # no new game is played in its place

run_rpg(1 --frame 1 --load bad.json --save bad.json)
expect_match("${err}" "nothing was saved")
run_rpg(1 --load bad.json --trace ./bad.json)
expect_match("${err}" "would be overwritten")
file(READ "${SCRATCH}/bad.json" kept)
expect_match("${kept}" "^{\"rpg_save\": 1$")

foreach(output IN ITEMS screenshot trace save)
    run_rpg(1 --frame 1 --${output} no/such/folder/file)
    expect_match("${err}" "annot (write|save) .*file")
endforeach()

function(expect_refusal cause)
    run_rpg(1 ${ARGN})
    expect_match("${err}" "^rpg: [^\n]*${cause}")
endfunction()
expect_refusal("--frame needs .*'-1'" --frame=-1)
expect_refusal("--frame needs .*'soon'" --frame soon)
expect_refusal("--frame needs .*'12x'" --frame 12x)
expect_refusal("--frame needs .*'99999999999'" --frame 99999999999)
expect_refusal("--frame is past" --frame 999999)
expect_refusal("--frame is before" --frame 1 --load "${CMAKE_CURRENT_LIST_DIR}/version_1_save.json")
expect_refusal("--screenshot needs a value" --screenshot --frame 1)
expect_refusal("load.* missing an argument" --load)
expect_refusal("fly.* does not exist" --fly)
expect_refusal("unexpected argument 'stray'" stray)
expect_refusal("--watch needs the window" --watch --headless)
expect_refusal("Cannot save .*directory" --frame 1 --save .)
