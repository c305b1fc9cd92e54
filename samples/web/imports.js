// The functions of page.hpp, for Emscripten's linker. Each turns pointers into values, and calls the page.

addToLibrary({
    page_buttons: () => Module.page.controls.read(),
    page_sound: (samples, count, rate) => Module.page.speaker.play(HEAPF32.slice(samples / 4, samples / 4 + count), rate),
    page_rollback: (depth) => Module.page.link.note(depth),

    page_shift: (distance) => Module.page.stage.shift(distance),
    page_ink: (rgb, opacity) => Module.page.stage.ink(rgb, opacity),
    page_disc: (x, y, radius) => Module.page.stage.disc(x, y, radius),
    page_line: (x, y, toX, toY, thickness) => Module.page.stage.line(x, y, toX, toY, thickness),
    page_box: (x, y, width, height, rounding) => Module.page.stage.box(x, y, width, height, rounding),
    page_polygon: (corners, count) => Module.page.stage.polygon(HEAPF32.subarray(corners / 4, corners / 4 + count)),
    page_band: (high, low, rgb, opacity) => Module.page.stage.band(high, low, rgb, opacity),
    page_text__deps: ["$UTF8ToString"],
    page_text: (x, y, align, size, words) => Module.page.stage.text(x, y, align, size, UTF8ToString(words)),

    page_task: (side, name, file, line) => Module.page.panes[side].addTask(UTF8ToString(name), UTF8ToString(file), line),
    page_wait: (side, what, framesLeft) => Module.page.panes[side].show(UTF8ToString(what), framesLeft),
    page_counts: (frame, keptFrames, rollbacks, deepest) => Module.page.showCounts(frame, keptFrames, rollbacks, deepest),
    page_recording: (bytes, size, frames, hash) =>
        Module.page.download(HEAPU8.slice(bytes, bytes + size), frames, BigInt.asUintN(64, hash)),
});
