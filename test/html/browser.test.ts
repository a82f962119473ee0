import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { useScratchFolder, write } from "../cli.js";
import { EXAMPLE, HOSTILE, hostileRuns, render, times, WAREHOUSE } from "./support.js";

const onPath = (name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
const executablePath =
  process.env.CHROMIUM || ["chromium", "chromium-browser", "google-chrome"].flatMap(onPath).find(existsSync);

const PHONE = { viewport: { width: 375, height: 700 } };
const SCORE = ["score", ...EXAMPLE, "--spec", "fdr"];

describe.skipIf(!executablePath && process.env.REQUIRE_BROWSER !== "1")("in Chromium", () => {
  useScratchFolder();
  let browser = null;
  beforeAll(async () => {
    if (!executablePath) throw new Error("REQUIRE_BROWSER=1, but there is no Chromium on PATH or in CHROMIUM.");
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  /** `events` holds every request and console message, which is where a breach of the policy shows. */
  async function open(args, code = 0, options = {}) {
    write("report.html", await render(args, code));
    const page = await browser.newPage(options);
    onTestFinished(() => page.close());
    const url = pathToFileURL(resolve("report.html")).href;
    const events = [];
    page.on("request", (request) => request.url() !== url && events.push(request.url()));
    page.on("console", (message) => events.push(message.text()));
    await page.goto(url);
    return { page, events };
  }

  async function expectToFitPhone(page) {
    const { width, smallestText, strayTexts } = await page.evaluate(() => {
      for (const details of document.querySelectorAll("details")) details.open = true;
      const labels = [...document.querySelectorAll("svg text")];
      const sizeOf = (label) => Number.parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a;
      const isStray = ({ left, right }) => left < 0 || right > innerWidth;
      return {
        width: document.documentElement.scrollWidth,
        smallestText: Math.min(...labels.map(sizeOf)),
        strayTexts: labels.filter((label) => isStray(label.getBoundingClientRect())).map((label) => label.textContent),
      };
    });
    expect(width).toBeLessThanOrEqual(PHONE.viewport.width);
    expect(smallestText).toBeGreaterThanOrEqual(11);
    expect(strayTexts).toEqual([]);
  }

  test.each([
    ["score", SCORE, 0],
    ["score under a contract", ["score", ...WAREHOUSE], 0],
    ["tasks", ["tasks", ...EXAMPLE, "--spec", "fdr"], 0],
    ["gate", ["gate", ...EXAMPLE, "--spec", "fdr"], 1],
    ["compare", ["compare", ...EXAMPLE, "--spec", "fdr", "--spec", "spr", "--spec", "pass_fraction"], 0],
  ])("%s requests nothing and fits a phone", async (_, args, code) => {
    const { page, events } = await open(args, code, PHONE);
    await expectToFitPhone(page);
    expect(events).toEqual([]);
  });

  test("hostile names create no element and do not widen the page", async () => {
    for (const [args, code] of hostileRuns()) {
      const { page, events } = await open(args, code, PHONE);
      await expectToFitPhone(page);
      expect(await page.locator("img, script").count()).toBe(0);
      expect(await page.locator("body").innerText()).toContain(HOSTILE);
      expect(events).toEqual([]);
    }
  });

  test("a group opens on a click, without scripts", async () => {
    const { page } = await open(SCORE, 0, { javaScriptEnabled: false });
    const group = page.locator("details:has(.group)").first();
    expect(await group.locator("li").first().isVisible()).toBe(false);
    await group.locator("summary").click();
    expect(await group.locator("li").first().isVisible()).toBe(true);
  });

  test("a broken rule shows its advice unasked, and a finding prints with its examples", async () => {
    const { page } = await open(["gate", ...EXAMPLE, "--spec", "fdr"], 1);
    expect(await page.getByText("Training pushes toward those failures").first().isVisible()).toBe(true);
    const height = async () => (await page.locator(".finding:has(details)").first().boundingBox()).height;
    const onScreen = await height();
    await page.emulateMedia({ media: "print" });
    expect(await height()).toBeGreaterThan(onScreen + 50);
  });

  test("a table's names stay while its figures scroll", async () => {
    const { page } = await open(SCORE, 0, PHONE);
    const [scrolled, moved] = await page.locator('.card:has(h3:text("By family")) .scroll').evaluate((table) => {
      const left = () => table.querySelector("tbody th").getBoundingClientRect().left;
      const before = left();
      table.scrollLeft = 1000;
      return [table.scrollLeft, left() - before];
    });
    expect(scrolled).toBeGreaterThan(50);
    expect(moved).toBeCloseTo(0);
  });

  test("a table says that it scrolls exactly where it does", async () => {
    for (const options of [PHONE, {}]) {
      const { page } = await open(SCORE, 0, options);
      const tables = await page.locator(".scroll:visible").evaluateAll((frames) =>
        frames.map((frame) => ({
          scrolls: frame.scrollWidth > frame.clientWidth + 1,
          says: Number.parseFloat(getComputedStyle(frame.firstElementChild, "::before").paddingBottom) > 0,
        })),
      );
      expect(tables.some(({ scrolls }) => scrolls)).toBe(options === PHONE);
      for (const { scrolls, says } of tables) expect(says).toBe(scrolls);
    }
  });

  test.each([
    [0, 1],
    [1_000_000, 1],
    [0, 12_345],
  ])("no label of a step axis from %d by %d overprints another", async (first, stride) => {
    const record = (at) => ({ task: "t", step: first + at * stride, success: at % 2 === 0, reward: 10 + at / 1000 });
    write("run.jsonl", times(6, record));
    const { page } = await open(["score", "run.jsonl", "--spec", "logged"], 0, PHONE);
    const gaps = await page.locator('[aria-label="x-axis tick label"]').evaluateAll((axes) =>
      axes.flatMap((axis) => {
        const boxes = [...axis.children].map((label) => label.getBoundingClientRect());
        return boxes.slice(1).map((box, at) => box.left - boxes[at].right);
      }),
    );
    expect(gaps.length).toBeGreaterThan(0);
    expect(Math.min(...gaps)).toBeGreaterThan(0);
  });

  test("the dark scheme changes the page and its charts", async () => {
    const { page } = await open(SCORE);
    const brightnessIn = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      const colours = await page.evaluate(() => [
        getComputedStyle(document.body).backgroundColor,
        getComputedStyle(document.querySelector("svg text")).fill,
      ]);
      return colours.map((colour) => colour.match(/\d+/g).reduce((sum, channel) => sum + channel / 765, 0));
    };
    const [lightPage, lightText] = await brightnessIn("light");
    const [darkPage, darkText] = await brightnessIn("dark");
    expect(lightPage - lightText).toBeGreaterThan(0.7);
    expect(darkText - darkPage).toBeGreaterThan(0.7);
  });
});
