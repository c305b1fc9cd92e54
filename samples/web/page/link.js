/* exported LinkPanel */

/** The sliders for lag and loss, and the rollbacks that come of them. */
class LinkPanel {
    static #deepestRollback = 8;

    #lag = element("#lag", HTMLInputElement);
    #loss = element("#loss", HTMLInputElement);
    #summary = element("#rollbacks", HTMLElement);
    #pen = penOf(element("#depths", HTMLCanvasElement));
    /** Those of the last three seconds. @type {number[]} */
    #depths = new Array(180).fill(0);

    /** Calls `set` now, and whenever a slider moves. @param {(lag: number, loss: number) => void} set */
    connect(set) {
        const apply = () => {
            setText(element("#lag-value", HTMLElement), `${this.#lag.value} ms`);
            setText(element("#loss-value", HTMLElement), `${this.#loss.value}%`);
            set(this.#lag.valueAsNumber, this.#loss.valueAsNumber);
        };
        for (const slider of [this.#lag, this.#loss]) slider.addEventListener("input", apply);
        apply();
    }

    /** Call for each frame. @param {number} depth */
    note(depth) {
        this.#depths.shift();
        this.#depths.push(depth);
    }

    /** @param {number} rollbacks @param {number} deepest */
    show(rollbacks, deepest) {
        setText(this.#summary, `Rollbacks: ${rollbacks}${rollbacks ? `, up to ${deepest} deep` : ""}`);
        const { width, height } = this.#pen.canvas;
        const step = width / this.#depths.length;
        this.#pen.clearRect(0, 0, width, height);
        this.#pen.fillStyle = "#ffe08a";
        this.#depths.forEach((depth, index) =>
            this.#pen.fillRect(index * step, height, step, (-height * depth) / LinkPanel.#deepestRollback));
    }
}
