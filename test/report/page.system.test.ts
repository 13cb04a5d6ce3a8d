import { execFileSync } from 'node:child_process';

import type { Browser } from 'puppeteer-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { render } from '../../src/pipeline/report/render.js';
import { renderComparison } from '../../src/pipeline/report/render-comparison.js';
import { compare } from '../../src/pipeline/verdicts/compare.js';
import { IN_FIREFOX, launch, open, PHONE } from './browser.js';
import { AWKWARD, awkward, matrix, nights, rated, results, sampled } from './made-up.js';
import { cards, long, sweep } from './page-results.js';

const htmlOf = async (...files) => (await render(files)).text;

describe(IN_FIREFOX ? 'in Firefox' : 'in Chromium', () => {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launch();
  });
  afterEach(async () => {
    for (const page of (await browser.pages()).slice(1)) await page.close();
  });
  afterAll(() => browser?.close());
  // Firefox cannot yet be told to turn scripts off, or to pose as a printer or a dark screen.
  const chromium = test.skipIf(IN_FIREFOX);

  test("the first screen has each group's ratio, and a warning's reason is a click away", async () => {
    const { page, texts, incidents } = await open(browser, await htmlOf(cards));
    expect(await texts('.groups tbody th a')).toEqual(['device memory', 'arithmetic', 'transfers']);
    expect(await texts('.groups strong')).toEqual(['1.40× faster', 'level']);
    expect(await texts('.groups .estimate')).toEqual(['about 2× slower']);
    expect(await page.$eval('.groups', (table) => table.getBoundingClientRect().bottom)).toBeLessThan(720);
    expect(await texts('.summary .why code')).toEqual([]);
    await page.click('.summary .why summary');
    expect(await texts('.summary .why code')).toEqual(['iterations']);
    expect(incidents).toEqual([]);
  });

  test("many marks push no sensor out of a desk's table, and a ± that is cut short sorts last", async () => {
    const codes = [
      'noisy',
      'drift',
      'cache',
      'throttled',
      'launch-floor',
      'timer-resolution',
      'spill',
      'compiler',
    ];
    const more = {
      warnings: codes.map((code) => ({ code, message: code })),
      sensors: { clockMHz: 1980, watts: 310, sustained: true, celsius: 45 },
    };
    const cases = [
      sampled({ n: 1 }, [[1000], [5000]], more),
      ...[2, 3, 4, 5, 6, 7, 8, 9].map((n) => rated({ n }, n)),
    ];
    const { page, column, sortBy } = await open(browser, await htmlOf(results(cases)), {
      width: 1024,
      height: 720,
    });
    await page.$eval('details.table', (table) => table.setAttribute('open', ''));
    await page.waitForSelector('.cases th button');
    expect(await page.$eval('.table .scroll', (box) => box.scrollWidth - box.clientWidth)).toBe(0);
    await sortBy('±');
    expect((await column(3)).at(-1)).toBe('>999%');
  });

  test('the readout names every series, by pointer, keyboard and touch, and the legend hides one', async () => {
    const { page, texts, incidents } = await open(browser, await htmlOf(cards));
    const reading = () => texts('.readout p');
    await page.$eval('svg.plot', (svg) => svg.focus());
    await page.keyboard.press('ArrowRight');
    expect(await reading()).toEqual([
      'size=8Ki',
      '● NVIDIA H100 80GB HBM3 31,592 GB/s ± 0.2%',
      '■ NVIDIA H200 44,229 GB/s ± 0.2%',
    ]);
    await page.keyboard.press('Escape');
    expect(await reading()).toEqual([]);
    const box = await page.$eval('svg.plot', (svg) => svg.getBoundingClientRect().toJSON());
    await page.mouse.move(box.right - 3, box.top + 100);
    await expect.poll(reading).toContain('size=200Ki');
    await page.touchscreen.tap(box.left + 3, box.top + 100);
    await expect.poll(reading).toContain('size=4Ki');
    await page.click('.legend [data-series="1"] button');
    expect(await page.$eval('svg.plot .s1', (marks) => getComputedStyle(marks).display)).toBe('none');
    await page.hover('svg.plot');
    await expect.poll(reading).toEqual([expect.stringMatching(/^size=/), expect.stringContaining('H100')]);
    expect(incidents).toEqual([]);
  });

  test('a history leads with the run that changed, and its readout names the commit', async () => {
    const files = nights([100, 100, 80, 80], (rate) => [rated({}, rate)]);
    const { page, texts, incidents } = await open(browser, await htmlOf(...files), PHONE);
    expect(await texts('.history li')).toEqual(['suite/kernel 1.25× slower at run 3 2222222']);
    await page.$eval('.narrow svg.plot', (svg) => svg.focus());
    for (const key of ['End', 'ArrowLeft'] as const) await page.keyboard.press(key);
    expect(await texts('.readout p')).toEqual([
      'run 3 · 2222222 · 2026-01-03 00:00 UTC',
      '80.00 GB/s ± 0.2%, 1.25× slower',
    ]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(PHONE.width);
    expect(incidents).toEqual([]);
  });

  test('the filter takes values as people type them', async () => {
    const { page, column, filter } = await open(browser, await htmlOf(cards));
    await page.click('.table > summary');
    const expected = {
      'device=H100': 50,
      'device=NVIDIA H200': 50,
      'device = "nvidia h200" size=4Ki': 1,
      'device=NVIDIA': 100,
      'size=4096': 2,
      'size=409': 0,
      '4 KiB': 2,
      '31602': 1,
      '31,602': 1,
      'size=': 100,
    };
    const found = {};
    for (const query of Object.keys(expected)) {
      await filter(query);
      found[query] = (await column(1)).length;
    }
    expect(found).toEqual(expected);
  });

  test('sorts by number, filters, and plots samples, with no error and no request', async () => {
    const { page, incidents, column, sortBy, filter, texts } = await open(browser, await htmlOf(sweep));
    await page.click('.table > summary');
    await sortBy('n');
    expect(await column(1)).toEqual(['512', '8Ki', '1Mi', '1Gi']);
    await sortBy('time');
    expect(await column(3)).toEqual(['833.3 ns', '111.1 µs', '2.000 ms', '']);
    await sortBy('GB/s');
    await sortBy('GB/s');
    expect(await column(5)).toEqual(['1,200', '9.000', '0.500', '']);
    await page.type('input', 'skipped');
    expect(await column(1)).toEqual(['512']);
    await filter('width=4');
    expect(await column(1)).toEqual(['1Gi', '1Mi']);
    await page.click('.cases details:not(.why) summary');
    await expect.poll(async () => (await page.$$('.cases circle')).length).toBe(15);
    expect(await texts('.cases details:not(.why) text')).toContain('round 5');
    expect(incidents).toEqual([]);
  });

  test('shows a long table a page at a time, sorts all of it, and prints every row', async () => {
    const { page, column, sortBy } = await open(browser, await htmlOf(long));
    const printedRows = async () => {
      const text = execFileSync('pdftotext', ['-layout', '-', '-'], {
        input: await page.pdf(),
        encoding: 'utf8',
      });

      const pages = text.split('\f').filter((each) => /^ *7\d{3} .* 0\.2%/m.test(each));
      expect(pages.filter((each) => !/^ *n +time +± +GB\/s/m.test(each))).toEqual([]);
      return new Set(text.match(/^ *7\d{3}(?= .* 0\.2%)/gm)).size;
    };
    await page.click('.table > summary');
    expect(await column(1)).toHaveLength(200);
    expect(await printedRows()).toBe(230);
    await sortBy('GB/s');
    await sortBy('GB/s');
    expect((await column(1))[0]).toBe('7429');
    await page.click('.controls button');
    expect(await column(1)).toHaveLength(230);
    // A closed table is printed too.
    await page.click('.table > summary');
    expect(await printedRows()).toBe(230);
  });

  test('neither the contents nor the headings cover a control that takes the focus', async () => {
    const { page } = await open(browser, await htmlOf(long));
    await page.click('.table > summary');
    await page.focus('.cases tr:nth-child(40) summary');
    await page.keyboard.down('Shift');
    for (let row = 0; row < 30; row++) await page.keyboard.press('Tab');
    await page.keyboard.up('Shift');
    const uncovered = await page.evaluate(() => {
      const { x, y } = document.activeElement.getBoundingClientRect();
      return document.elementFromPoint(x + 3, y + 3) === document.activeElement;
    });
    expect(uncovered).toBe(true);
    expect(await page.$eval('.bar', (bar) => [scrollY > 0, bar.getBoundingClientRect().top])).toEqual([
      true,
      0,
    ]);
  });

  test('on a phone nothing is clipped, and the text of charts is 11 pixels or more', async () => {
    const { page } = await open(browser, await htmlOf(cards), PHONE);
    await page.click('.table > summary');
    const { outside, sizes } = await page.evaluate(() => {
      const shown = (selector) =>
        [...document.querySelectorAll(selector)].filter(
          (node) => node.checkVisibility() && node.getBoundingClientRect().width > 0,
        );
      const edge = document.documentElement.clientWidth;
      return {
        outside: shown('header *, main *')
          .filter(
            (node) => node.getBoundingClientRect().right > edge || node.getBoundingClientRect().left < 0,
          )
          .map((node) => node.outerHTML.slice(0, 80)),
        sizes: shown('.plot text').map(
          (text) =>
            Number.parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a,
        ),
      };
    });
    expect(outside).toEqual([]);
    expect(sizes.length).toBeGreaterThan(10);
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(11);
  });

  chromium('on paper no text is under 8 points, and a dark screen gets a dark page', async () => {
    const { page } = await open(browser, await htmlOf(cards), { width: 718, height: 1000 });
    await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value: 'dark' }]);
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(
      'rgb(13, 17, 23)',
    );
    await page.emulateMediaType('print');
    const pixels = await page.evaluate(() =>
      [...document.querySelectorAll('body *')]
        .filter((node) => node.getBoundingClientRect().width > 0)
        .map(
          (node) =>
            Number.parseFloat(getComputedStyle(node).fontSize) *
            (node.ownerSVGElement?.getScreenCTM().a ?? 1),
        ),
    );
    expect(Math.min(...pixels) * 0.75).toBeGreaterThanOrEqual(8);
  });

  chromium(
    "on paper no label reaches out of its chart, which would cut it off at the page's edge",
    async () => {
      const labels = ['wgmma', 'W'.repeat(40), '行列の積を計算する長い名前のカーネル'];
      const bars = labels.flatMap((form) =>
        [form, 'a'].map((each) => rated({ form: each }, 5, { benchmark: form })),
      );
      const heat = matrix({ x: [1, 2, 3], y: [0.001953125, 0.00390625] }).map((each) => rated(each, 5));
      const { page } = await open(browser, await htmlOf(results([...bars, ...heat])), {
        width: 718,
        height: 1000,
      });
      await page.emulateMediaType('print');
      const overhangs = await page.$$eval('svg.plot text', (nodes) =>
        nodes
          .filter((node) => node.getBoundingClientRect().width > 0)
          .map((node) => [
            node.textContent,
            node.closest('svg').getBoundingClientRect().left - node.getBoundingClientRect().left,
          ]),
      );
      expect(overhangs.map(([text]) => text)).toEqual(expect.arrayContaining(['wgmma', '0.001953125']));
      expect(overhangs.filter(([, pixels]) => pixels > 0.5)).toEqual([]);
    },
  );

  chromium('gives its charts, rows and samples with scripts off', async () => {
    const { page, column, texts } = await open(browser, await htmlOf(sweep), undefined, false);
    expect(await texts('svg.plot')).toHaveLength(1);
    await page.click('.table > summary');
    expect(await column(1)).toEqual(['1Mi', '1Gi', '8Ki', '512']);
    await page.click('.cases details:not(.why) summary');
    expect((await texts('.cases details:not(.why)[open]'))[0]).toContain('µs: 110.9 110.9 110.9 |');
  });

  test("users' text stays text in a report, its readout and a comparison", async () => {
    const pages = [
      await htmlOf(awkward()),
      await htmlOf(awkward(), awkward(), { ...awkward(), cases: awkward().cases.slice(0, 2) }),
      renderComparison(compare(awkward(), awkward()), { format: 'html' }),
    ];
    for (const html of pages) {
      const { page, incidents, texts } = await open(browser, html);
      expect(await page.$$('script')).toHaveLength(1);
      expect((await texts('main'))[0]).toContain(`${AWKWARD}/${AWKWARD}0`);
      await page.$$eval('svg.plot', (panels) => panels.map((panel) => panel.focus()));
      expect(await page.$$('.readout script')).toHaveLength(0);
      expect(incidents).toEqual([]);
    }
  });

  chromium('every SVG file and the JUnit export are well-formed XML', async () => {
    const { page } = await open(browser, '');
    const faultsAsXml = (documents: string[]) =>
      page.evaluate(
        (texts) =>
          texts.flatMap(
            (text) =>
              new DOMParser().parseFromString(text, 'text/xml').querySelector('parsererror')?.textContent ??
              [],
          ),
        documents,
      );
    const { files } = await render([awkward()], { format: 'markdown', chartPrefix: '' });
    const junit = await render([awkward()], { format: 'junit' });
    expect(Object.keys(files)).toHaveLength(8);
    expect(await faultsAsXml([...Object.values(files), junit.text])).toEqual([]);
    expect(await faultsAsXml(['<a>&</a>'])).toHaveLength(1);
    expect([...Object.values(files), junit.text].join()).not.toContain('<script');
  });
});
