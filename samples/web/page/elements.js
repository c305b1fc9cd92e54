/* exported element, penOf, setText */

/**
 * The element that the page must have.
 * @template {Element} Kind
 * @param {string} selector @param {new () => Kind} kind @returns {Kind}
 */
function element(selector, kind) {
    const found = document.querySelector(selector);
    if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
    return found;
}

/** @param {HTMLCanvasElement} canvas @returns {CanvasRenderingContext2D} */
function penOf(canvas) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("this browser cannot draw on a canvas");
    return pen;
}

/** Leaves the same text alone, which saves a layout. @param {Element} target @param {string} text */
function setText(target, text) {
    if (target.textContent !== text) target.textContent = text;
}
