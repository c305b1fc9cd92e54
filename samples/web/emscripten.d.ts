// The types of what Emscripten provides, to the page and to imports.js.

/** The functions of exports.cpp. */
interface Duel {
    _duel_start(seed: number, isDemonstration: boolean): void;
    _duel_set_link(lag: number, loss: number): void;
    _duel_advance(seconds: number): void;
    _duel_look_back(frames: number): void;
    _duel_paint(): void;
    _duel_save(): void;
}

declare function loadDuel(settings: { page: Page }): Promise<Duel>;

type Import = (...numbers: number[]) => number | void;

declare function addToLibrary(
    imports:
        & { page_recording(bytes: number, size: number, frames: number, hash: bigint): void }
        & { page_text__deps: string[] }
        & Record<`page_${"buttons" | "sound" | "rollback" | "task" | "wait" | "counts"}`, Import>
        & Record<`page_${"shift" | "ink" | "disc" | "line" | "box" | "polygon" | "band" | "text"}`, Import>,
): void;
declare function UTF8ToString(pointer: number): string;
declare const HEAPU8: Uint8Array<ArrayBuffer>;
declare const HEAPF32: Float32Array<ArrayBuffer>;
declare const Module: { page: Page };
