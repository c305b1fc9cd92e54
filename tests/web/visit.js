import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

/** Runs in the page, before its own scripts. The test then says when the display shows a picture. */
function fakeDisplay() {
    /** @type {FrameRequestCallback[]} */
    const waiting = [];
    let now = 0;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.isWaitingForPicture = () => waiting.length > 0;
    window.showPictures = (/** @type {number} */ count, /** @type {number} */ rate) => {
        for (let i = 0; i < count; ++i) {
            now += 1000 / rate;
            for (const callback of waiting.splice(0)) callback(now);
        }
    };
}

/** Runs in the page. It notes the loudest sample of each sound that is started. */
function listen() {
    window.sounds = [];
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function () {
        window.sounds.push(Math.max(...this.buffer.getChannelData(0)));
        start.call(this);
    };
}

/** One visit to the duel's page. */
export class Visit {
    /** @type {string[]} */
    requests = [];
    /** @type {string[]} */
    errors = [];

    /** @param {Page} page */
    constructor(page) {
        this.page = page;
        page.on("request", (request) => this.requests.push(request.url()));
        page.on("pageerror", (error) => this.errors.push(String(error)));
        page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    }

    /**
     * Opens the page for `use`, and then requires that nothing went wrong in it.
     * @param {Browser} browser
     * @param {{ device?: BrowserContextOptions, url?: string, hasRealDisplay?: boolean }} settings
     * @param {(visit: Visit) => Promise<void>} use
     */
    static async make(browser, { device, url, hasRealDisplay }, use) {
        const visit = new Visit(await browser.newPage(device ?? { viewport: { width: 1440, height: 810 } }));
        const { page } = visit;
        try {
            page.setDefaultTimeout(120_000);
            await page.addInitScript(listen);
            if (!hasRealDisplay) await page.addInitScript(fakeDisplay);
            await page.goto(url ?? pathToFileURL(process.env.DUEL_PAGE).href);
            if (!hasRealDisplay) {
                await page.waitForFunction(() => window.isWaitingForPicture(), null, { polling: 50 });
                await visit.show(1);
            }
            await use(visit);
        } finally {
            await page.close();
            assert.deepEqual(visit.errors, []);
        }
    }

    /** @param {number} count @param {number} rate Pictures a second. */
    show(count, rate = 60) {
        return this.page.evaluate(([n, hertz]) => window.showPictures(n, hertz), [count, rate]);
    }

    /** Plays tens of frames, with few pictures. @param {number} frames */
    skip(frames) {
        return this.show(frames / 10, 6);
    }

    /** Begins a match, and waits until the fighters may move. */
    async begin() {
        await this.page.locator("#restart").dispatchEvent("click");
        await this.skip(70);
    }

    /** @param {string} selector @returns {Promise<string>} */
    text(selector) {
        return this.page.textContent(selector);
    }

    /** @returns {Promise<number>} */
    async frame() {
        return Number((await this.text("#moment")).replace("frame ", ""));
    }

    /** The picture, and what stands beside it. @returns {Promise<{ picture: string, code: string }>} */
    looks() {
        return this.page.evaluate(() => ({
            picture: document.querySelector("#stage").toDataURL(),
            code: document.querySelector("#code").innerHTML,
        }));
    }

    /** Whether the page is no wider than the screen. It also leaves a picture. @param {string} name */
    async fitsScreen(name) {
        await this.page.screenshot({ path: `${process.env.PICTURES}/${name}.png` });
        const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
        return width <= this.page.viewportSize().width;
    }
}
