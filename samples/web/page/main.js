/** Runs the game, and its pause and rewind. imports.js reaches all the other parts through it. */
class Page {
    stage = new Stage(element("#stage", HTMLCanvasElement));
    speaker = new Speaker();
    controls = new Controls(() => this.#joinIn());
    panes = [new CodePane("#ember"), new CodePane("#frost")];
    link = new LinkPanel();

    #start = element("#start", HTMLElement);
    #pause = element("#pause", HTMLElement);
    #rewind = element("#rewind", HTMLInputElement);
    #moment = element("#moment", HTMLElement);
    #slow = element("#slow", HTMLInputElement);
    #saved = element("#saved", HTMLElement);

    /** @type {Duel | undefined} */
    #duel;
    #matches = 0;
    #isPaused = false;
    #keptFrames = 0;
    /** The time of the last picture, in milliseconds. @type {number | undefined} */
    #before;

    /** Two bots fight until the player joins in. @param {Duel} duel */
    run(duel) {
        this.#duel = duel;
        this.link.connect((lag, loss) => duel._duel_set_link(lag, loss));
        duel._duel_start(++this.#matches, true);

        this.#start.addEventListener("click", () => this.#startMatch());
        element("#restart", HTMLElement).addEventListener("click", () => this.#startMatch());
        element("#save", HTMLElement).addEventListener("click", () => duel._duel_save());
        this.#pause.addEventListener("click", () => this.#setPaused(!this.#isPaused));
        this.#rewind.addEventListener("input", () => this.#lookBack(-this.#rewind.valueAsNumber));
        addEventListener("keydown", (event) => this.#handleKey(event));
        // A slider that kept the focus after a drag would take the fighter's arrow keys.
        addEventListener("pointerup", () => setTimeout(() => {
            if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
        }));
        document.addEventListener("visibilitychange", () => {
            if (document.hidden && this.#start.hidden) this.#setPaused(true);
        });
        requestAnimationFrame((now) => this.#showPicture(duel, now));
    }

    /** @param {number} frame @param {number} keptFrames @param {number} rollbacks @param {number} deepest */
    showCounts(frame, keptFrames, rollbacks, deepest) {
        this.#keptFrames = keptFrames;
        setText(this.#moment, `frame ${frame}`);
        this.link.show(rollbacks, deepest);
    }

    /** @param {Uint8Array<ArrayBuffer>} bytes @param {number} frames @param {bigint} hash */
    download(bytes, frames, hash) {
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([bytes]));
        link.download = "match.duel";
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
        setText(this.#saved, `${frames} frames, hash ${hash.toString(16).padStart(16, "0")}. ` +
            "To watch it on your desktop: samples/run duel --replay match.duel");
    }

    /** The game's own timer turns the time into frames, whatever the display's rate. @param {Duel} duel @param {number} now */
    #showPicture(duel, now) {
        const seconds = (now - (this.#before ?? now)) / 1000;
        this.#before = now;
        if (!this.#isPaused) duel._duel_advance(this.#slow.checked ? seconds / 4 : seconds);
        this.stage.fit();
        duel._duel_paint();
        requestAnimationFrame((next) => this.#showPicture(duel, next));
    }

    #joinIn() {
        if (!this.#start.hidden && !this.#isPaused) this.#startMatch();
    }

    #startMatch() {
        if (!this.#duel) return;
        this.#start.hidden = true;
        setText(this.#saved, "");
        this.#duel._duel_start(++this.#matches, false);
        this.#setPaused(false);
    }

    /** @param {boolean} isPaused */
    #setPaused(isPaused) {
        this.#isPaused = isPaused;
        setText(this.#pause, isPaused ? "Play" : "Pause");
        if (!isPaused) this.#rewind.valueAsNumber = 0;
        this.controls.forgetTaps();
    }

    /** @param {number} frames */
    #lookBack(frames) {
        const back = Math.min(Math.max(frames, 0), this.#keptFrames);
        this.#setPaused(true);
        this.#rewind.valueAsNumber = -back;
        this.#duel?._duel_look_back(back);
    }

    /** @param {KeyboardEvent} event */
    #handleKey(event) {
        const isForSlider = event.target instanceof HTMLInputElement && event.target.type === "range" &&
            event.code.startsWith("Arrow");
        if (event.ctrlKey || event.metaKey || event.altKey || isForSlider) return;

        if (event.code === "KeyP") {
            if (!event.repeat) this.#setPaused(!this.#isPaused);
        } else if (this.#isPaused && ["ArrowLeft", "ArrowRight"].includes(event.code)) {
            this.#lookBack(-this.#rewind.valueAsNumber + (event.code === "ArrowLeft" ? 1 : -1));
        } else if (!this.controls.pressKey(event.code)) {
            return;
        }
        event.preventDefault();
    }
}

/** @param {unknown} cause */
function showTrouble(cause) {
    const trouble = element("#trouble", HTMLElement);
    trouble.hidden = false;
    setText(trouble, `The duel has stopped: ${cause}`);
}

addEventListener("error", (event) => showTrouble(event.message));
const page = new Page();
loadDuel({ page }).then((duel) => page.run(duel), showTrouble);
