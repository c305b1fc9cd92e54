/* exported Controls */

/** The player's buttons, from the keyboard and from fingers. */
class Controls {
    /** As in buttons.hpp. @type {Record<string, number>} */
    static bits = { left: 1, right: 2, up: 4, down: 8, punch: 16, kick: 32, special: 64 };

    /** Keys go by their place on the keyboard, whatever its layout. @type {Record<string, string | undefined>} */
    static keys = {
        ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
        KeyA: "left", KeyD: "right", KeyW: "up", KeyS: "down",
        KeyZ: "punch", KeyX: "kick", KeyC: "special",
        KeyJ: "punch", KeyK: "kick", KeyL: "special",
    };

    /** What each key and each finger holds. @type {Map<string | number, number>} */
    #held = new Map();
    #tapped = 0;
    #onPress;

    /** @param {() => void} onPress */
    constructor(onPress) {
        this.#onPress = onPress;
        addEventListener("keyup", (event) => this.#hold(event.code, 0));
        addEventListener("blur", () => this.releaseAll());
        this.#follow(element("#stick", HTMLElement), Controls.#directionAt);
        this.#follow(element("#attacks", HTMLElement), Controls.#attackAt);
    }

    /** Says whether the key is one of the game's. @param {string} code @returns {boolean} */
    pressKey(code) {
        const name = Controls.keys[code];
        if (name) this.#hold(code, Controls.bits[name]);
        return name !== undefined;
    }

    /** What is held, and what has been tapped since the last call, so that no tap falls between two frames. */
    read() {
        const buttons = this.#allHeld() | this.#tapped;
        this.#tapped = 0;
        return buttons;
    }

    forgetTaps() {
        this.#tapped = 0;
    }

    releaseAll() {
        for (const source of this.#held.keys()) this.#hold(source, 0);
    }

    /** @returns {number} */
    #allHeld() {
        return [...this.#held.values()].reduce((all, buttons) => all | buttons, 0);
    }

    /** @param {string | number} source @param {number} buttons */
    #hold(source, buttons) {
        const fresh = buttons & ~(this.#held.get(source) ?? 0);
        if (fresh) this.#onPress();
        this.#tapped |= fresh;
        if (buttons) this.#held.set(source, buttons);
        else this.#held.delete(source);
        for (const [name, bit] of Object.entries(Controls.bits))
            element(`[data-button="${name}"]`, HTMLElement).classList.toggle("held", (this.#allHeld() & bit) !== 0);
    }

    /**
     * A finger may slide from one button to another.
     * @param {HTMLElement} area @param {(area: HTMLElement, finger: PointerEvent) => number} buttonsAt
     */
    #follow(area, buttonsAt) {
        area.addEventListener("pointerdown", (finger) => {
            area.setPointerCapture(finger.pointerId);
            this.#hold(finger.pointerId, buttonsAt(area, finger));
        });
        area.addEventListener("pointermove", (finger) => {
            if (area.hasPointerCapture(finger.pointerId)) this.#hold(finger.pointerId, buttonsAt(area, finger));
        });
        for (const end of /** @type {const} */ (["pointerup", "pointercancel"]))
            area.addEventListener(end, (finger) => this.#hold(finger.pointerId, 0));
        area.addEventListener("contextmenu", (event) => event.preventDefault());
    }

    /** The corners are the diagonals. @param {HTMLElement} stick @param {PointerEvent} finger @returns {number} */
    static #directionAt(stick, finger) {
        const box = stick.getBoundingClientRect();
        const across = (finger.clientX - box.left) / box.width;
        const down = (finger.clientY - box.top) / box.height;
        const { bits } = Controls;
        return (across < 1 / 3 ? bits.left : across > 2 / 3 ? bits.right : 0) |
            (down < 1 / 3 ? bits.up : down > 2 / 3 ? bits.down : 0);
    }

    /** @param {HTMLElement} attacks @param {PointerEvent} finger @returns {number} */
    static #attackAt(attacks, finger) {
        const touched = document.elementFromPoint(finger.clientX, finger.clientY);
        const name = attacks.contains(touched) && touched?.getAttribute("data-button");
        return name ? Controls.bits[name] : 0;
    }
}
