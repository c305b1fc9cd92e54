/* exported Stage */

/** Draws the game's shapes on a canvas, as sharply as the display allows. */
class Stage {
    static width = 1280;

    #canvas;
    #pen;
    #ink = "";

    /** @param {HTMLCanvasElement} canvas */
    constructor(canvas) {
        this.#canvas = canvas;
        this.#pen = penOf(canvas);
    }

    /** Call before each picture. */
    fit() {
        const width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
        if (width === this.#canvas.width) return;
        this.#canvas.width = width;
        this.#canvas.height = Math.round((width * 9) / 16);
    }

    /** @param {number} distance */
    shift(distance) {
        const scale = this.#canvas.width / Stage.width;
        this.#pen.setTransform(scale, 0, 0, scale, scale * distance, 0);
    }

    /** @param {number} rgb @param {number} opacity */
    ink(rgb, opacity) {
        this.#pen.fillStyle = this.#ink = Stage.#colour(rgb, opacity);
    }

    /** @param {number} x @param {number} y @param {number} radius */
    disc(x, y, radius) {
        this.#pen.beginPath();
        this.#pen.arc(x, y, Math.max(radius, 0), 0, 2 * Math.PI);
        this.#pen.fill();
    }

    /** @param {number} x @param {number} y @param {number} toX @param {number} toY @param {number} thickness */
    line(x, y, toX, toY, thickness) {
        this.#pen.strokeStyle = this.#ink;
        this.#pen.lineWidth = thickness;
        this.#pen.lineCap = "round";
        this.#pen.beginPath();
        this.#pen.moveTo(x, y);
        this.#pen.lineTo(toX, toY);
        this.#pen.stroke();
    }

    /** @param {number} x @param {number} y @param {number} width @param {number} height @param {number} rounding */
    box(x, y, width, height, rounding) {
        this.#pen.beginPath();
        this.#pen.roundRect(x, y, width, height, rounding);
        this.#pen.fill();
    }

    /** @param {Float32Array} corners Each x, followed by its y. */
    polygon(corners) {
        this.#pen.beginPath();
        for (let i = 0; i < corners.length; i += 2) this.#pen.lineTo(corners[i], corners[i + 1]);
        this.#pen.fill();
    }

    /** @param {number} high @param {number} low @param {number} lowRgb @param {number} lowOpacity */
    band(high, low, lowRgb, lowOpacity) {
        const blend = this.#pen.createLinearGradient(0, high, 0, low);
        blend.addColorStop(0, this.#ink);
        blend.addColorStop(1, Stage.#colour(lowRgb, lowOpacity));
        this.#pen.fillStyle = blend;
        this.#pen.fillRect(-20, high, Stage.width + 40, low - high + 1);
    }

    /** @param {number} x @param {number} y @param {number} align @param {number} size @param {string} words */
    text(x, y, align, size, words) {
        this.#pen.font = `600 ${size}px system-ui, sans-serif`;
        this.#pen.textBaseline = "middle";
        const left = x - align * this.#pen.measureText(words).width;
        this.#pen.fillStyle = Stage.#colour(0, 0.6);
        this.#pen.fillText(words, left + 1, y + 2);
        this.#pen.fillStyle = this.#ink;
        this.#pen.fillText(words, left, y);
    }

    /** @param {number} rgb @param {number} opacity @returns {string} */
    static #colour(rgb, opacity) {
        return `#${(rgb * 256 + Math.round(opacity * 255)).toString(16).padStart(8, "0")}`;
    }
}
