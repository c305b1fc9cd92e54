/* exported CodePane */

/** @typedef {{ name: string, file: string, line: number }} Task */

/** The source of the tasks that one fighter is in, with the co_await that each has reached. */
class CodePane {
    static #words = /(\/\/.*)|\b(co_await|co_return)\b|\b(const|auto|bool|int|if|else|for|while|return)\b/g;

    #stack;
    #wait;
    #listing;
    /** @type {Task[]} */
    #tasks = [];
    #shown = "";

    /** @param {string} id */
    constructor(id) {
        this.#stack = element(`${id} .stack`, HTMLElement);
        this.#wait = element(`${id} .wait`, HTMLElement);
        this.#listing = element(`${id} .listing`, HTMLElement);
        new ResizeObserver(() => this.#scrollToLit()).observe(this.#listing);
    }

    /** @param {string} name @param {string} path @param {number} line */
    addTask(name, path, line) {
        this.#tasks.push({ name, file: path.replace(/.*[/\\]/, ""), line });
    }

    /** Shows the tasks that have been added since the last call. @param {string} wait @param {number} framesLeft */
    show(wait, framesLeft) {
        const tasks = this.#tasks.splice(0);
        const left = Math.ceil(framesLeft);
        setText(this.#wait, `waits for ${wait}${left ? `, ${left} ${left === 1 ? "frame" : "frames"} left` : ""}`);
        if (JSON.stringify(tasks) === this.#shown) return;
        this.#shown = JSON.stringify(tasks);

        setText(this.#stack, tasks.map((task) => task.name).join(" › "));
        const innermost = tasks.slice(tasks.length > 2 ? -2 : -1);
        this.#listing.replaceChildren(
            ...innermost.map((task) => CodePane.#functionOf(task, task === tasks.at(-1) ? "lit" : "calling")));
        this.#scrollToLit();
    }

    #scrollToLit() {
        const lit = this.#listing.querySelector(".lit");
        if (lit instanceof HTMLElement)
            this.#listing.scrollTop = lit.offsetTop + lit.offsetHeight + 24 - this.#listing.clientHeight;
    }

    /**
     * From the function's first line to its closing brace. A caller stops at its call, to leave room for the callee.
     * @param {Task} task @param {"lit" | "calling"} mark @returns {HTMLElement}
     */
    static #functionOf(task, mark) {
        const lines = (document.querySelector(`[data-file="${task.file}"]`)?.textContent ?? "").split("\n");
        const first = lines.slice(0, task.line).findLastIndex((text) => /^\w/.test(text));
        const last = mark === "lit" ? lines.indexOf("}", task.line - 1) : task.line - 1;

        const block = document.createElement("div");
        block.className = "function";
        for (let index = Math.max(first, 0); index <= last; ++index) {
            const row = block.appendChild(CodePane.#rowOf(lines[index]));
            row.dataset.number = String(index + 1);
            if (index + 1 === task.line) row.classList.add(mark);
        }
        return block;
    }

    /** @param {string} text @returns {HTMLElement} */
    static #rowOf(text) {
        const row = document.createElement("div");
        row.className = "line";
        row.style.setProperty("--indent", `${text.length - text.trimStart().length}ch`);
        let done = 0;
        for (const word of text.matchAll(CodePane.#words)) {
            const span = document.createElement("span");
            span.className = word[1] ? "comment" : word[2] ? "await" : "keyword";
            span.textContent = word[0];
            row.append(text.slice(done, word.index), span);
            done = word.index + word[0].length;
        }
        row.append(text.slice(done));
        return row;
    }
}
