// tests/web/run sets DUEL_PAGE, NATIVE_DUEL, CHROMIUM and PICTURES.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Visit } from "./visit.js";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

/** @param {number} width @param {number} height */
const phone = (width, height) => ({ viewport: { width, height }, deviceScaleFactor: 2, isMobile: true, hasTouch: true });

test("bots fight on the page from a web server, which is asked for nothing else", async (t) => {
    const server = createServer((_, response) =>
        response.setHeader("Content-Type", "text/html").end(readFileSync(process.env.DUEL_PAGE)));
    t.after(() => server.close());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${server.address().port}/`;
    await Visit.make(browser, { url, hasRealDisplay: true }, async ({ page, requests }) => {
        await page.locator("#ember .stack", { hasText: "fight ›" }).waitFor();
        assert.deepEqual(requests, [url]);
    });
});

test("the game has 60 frames a second on any display, and does not rush after a hitch", () =>
    Visit.make(browser, { device: phone(320, 568) }, async (visit) => {
        /** @param {number} count @param {number} rate */
        const framesIn = async (count, rate) => {
            const before = await visit.frame();
            await visit.show(count, rate);
            return (await visit.frame()) - before;
        };
        for (const rate of [30, 60, 75, 144]) {
            const frames = await framesIn(rate, rate);
            assert.ok(Math.abs(frames - 60) <= 1, `${frames} frames at ${rate} Hz`);
        }
        assert.equal(await framesIn(1, 0.1), 10);
        await visit.page.check("#slow");
        assert.ok(Math.abs((await framesIn(60, 60)) - 15) <= 1);
        assert.ok(await visit.fitsScreen("small-phone"));
    }));

test("each key starts its move, whose co_await is lit", () =>
    Visit.make(browser, {}, async (visit) => {
        const { keyboard } = visit.page;
        await keyboard.press("KeyZ");
        assert.ok(await visit.page.isHidden("#start"));
        for (const [keys, stack, line] of [
            ["KeyZ", "fight › one_two", "co_await hold(me, pose::coil, 4);"],
            ["KeyK", "fight › roundhouse", "co_await hold(me, pose::knee_up, 10);"],
            ["KeyC", "fight › special › cast_fireball", "co_await hold(me, pose::gather, 12);"],
            ["ArrowDown+KeyX", "fight › sweep", "co_await hold(me, pose::crouch, 9);"],
            ["ArrowUp", "fight › jump", "co_await hold(me, pose::crouch, 3);"],
        ]) {
            await visit.begin();
            assert.equal(await visit.text("#ember .stack"), "fight › footwork");
            for (const key of keys.split("+")) await keyboard.down(key);
            await visit.show(4);
            for (const key of keys.split("+")) await keyboard.up(key);
            assert.equal(await visit.text("#ember .stack"), stack);
            assert.equal((await visit.text("#ember .lit")).trim(), line);
            assert.match(await visit.text("#frost .lit"), /co_await/);
        }
    }));

test("there is sound, unless it is turned off", () =>
    Visit.make(browser, {}, async (visit) => {
        const heard = () => visit.page.evaluate(() => window.sounds.splice(0));
        await visit.page.click("#start");
        await visit.skip(70);
        const peaks = await heard();
        assert.ok(peaks.length >= 2 && peaks.every((peak) => peak > 0.02 && peak <= 1), String(peaks));
        await visit.page.uncheck("#sound");
        await visit.begin();
        assert.deepEqual(await heard(), []);
    }));

test("the slider takes the picture and the code back ten seconds, and play goes on from there", () =>
    Visit.make(browser, {}, async (visit) => {
        const { page } = visit;
        await page.fill("#lag", "0"); // or a rollback might change a frame that has been seen
        await page.click("#start");
        await visit.skip(200);
        const [frame, then] = [await visit.frame(), await visit.looks()];
        await visit.skip(600);
        await page.keyboard.press("KeyP");
        await visit.show(3);
        const now = await visit.looks();
        assert.equal(await visit.frame(), frame + 600);
        assert.equal(await visit.text("#rollbacks"), "Rollbacks: 0");
        assert.ok(now.picture !== then.picture && now.code !== then.code);

        const slider = await page.locator("#rewind").boundingBox();
        await page.mouse.move(slider.x + slider.width - 5, slider.y + slider.height / 2);
        await page.mouse.down();
        for (const [x, expected] of [[slider.x - 20, then], [slider.x + slider.width + 20, now], [slider.x, then]]) {
            await page.mouse.move(x, slider.y);
            await visit.show(1);
            const { picture, code } = await visit.looks();
            assert.equal(code, expected.code);
            assert.ok(picture === expected.picture);
        }
        await page.mouse.up();
        await page.keyboard.press("ArrowRight");
        await visit.show(1);
        assert.equal(await visit.frame(), frame + 1);
        await page.keyboard.press("KeyP");
        await visit.show(5);
        assert.equal(await visit.frame(), frame + 6);
    }));

test("a match with lag, loss and a rewind has the same hash in the native duel", () =>
    Visit.make(browser, {}, async (visit) => {
        const { page } = visit;
        await page.fill("#lag", "120");
        await page.fill("#loss", "20");
        await page.click("#start");
        const keys = ["ArrowRight", "KeyZ", "KeyZ", "KeyX", "KeyC", "ArrowUp", "KeyX", "ArrowLeft", "ArrowDown"];
        for (let turn = 0; !(await visit.text("#code")).includes("play_match › announce"); ++turn) {
            assert.ok(turn < 600, "the match should have ended");
            await page.keyboard.down(keys[turn % keys.length]);
            await visit.skip(20);
            await page.keyboard.up(keys[turn % keys.length]);
            if (turn !== 30) continue;
            await page.fill("#rewind", "-200");
            await visit.show(1);
            assert.ok(await visit.fitsScreen("desktop"));
            await page.click("#pause");
        }
        await visit.skip(30); // until the win is confirmed
        assert.match(await visit.text("#rollbacks"), /^Rollbacks: \d\d+, up to [2-8] deep$/);

        const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
        const log = execFileSync(process.env.NATIVE_DUEL, ["--headless", "--replay", await download.path()]).toString();
        const [summary] = (await visit.text("#saved")).match(/^\d{4,} frames, hash [0-9a-f]{16}/);
        assert.match(log, new RegExp(`wins the match\n${summary}\n$`));
    }));

for (const [name, device] of [["phone", phone(390, 844)], ["phone-sideways", phone(844, 390)]])
    test(`two fingers make a sweep on a ${name}`, () =>
        Visit.make(browser, { device }, async (visit) => {
            const { page } = visit;
            await page.tap("#start");
            await visit.skip(70);
            const touchPoints = await Promise.all(["down", "kick"].map(async (button, id) => {
                const box = await page.locator(`[data-button="${button}"]`).boundingBox();
                assert.ok(box.width >= 44 && box.y + box.height <= device.viewport.height);
                return { id, x: box.x + box.width / 2, y: box.y + box.height / 2 };
            }));
            const screen = await page.context().newCDPSession(page);
            await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
            await visit.show(13);
            assert.equal(await visit.text("#ember .stack"), "fight › sweep › strike");
            assert.equal(await page.locator(".held").count(), 2);
            await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
            await page.locator(".held").first().waitFor({ state: "detached" });
            assert.ok(await visit.fitsScreen(name));
        }));
