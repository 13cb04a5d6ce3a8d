import type { Browser, BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { compare } from '../../src/compare/compare.js';
import { render } from '../../src/report/render.js';
import { renderComparison } from '../../src/report/render-comparison.js';
import { launchChromium } from './browser.js';
import { AWKWARD, awkward, failed, matrix, rated, results } from './made-up.js';

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** `incidents` collects whatever a quiet page never causes. */
async function open(html: string, options: BrowserContextOptions = {}) {
  const page = await browser.newPage(options);
  const incidents: string[] = [];
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(error.message));
  page.on('request', (request) => incidents.push(request.url()));
  page.on('dialog', (dialog) => {
    incidents.push(dialog.message());
    return dialog.dismiss();
  });
  await page.setContent(html);
  const column = (index: number) => page.locator(`.cases tbody td:nth-child(${index})`).allInnerTexts();
  return { page, incidents, column };
}

/** Returns the parser's complaint, if it has one. */
async function faultsAsXml(documents: string[]) {
  const { page } = await open('');
  return page.evaluate(
    (texts) =>
      texts.flatMap(
        (text) =>
          new DOMParser().parseFromString(text, 'text/xml').querySelector('parsererror')?.textContent ?? [],
      ),
    documents,
  );
}

const sweep = results([
  rated({ n: 2 ** 20, width: 4 }, 9),
  rated({ n: 2 ** 30, width: 4 }, 1200),
  rated({ n: 8192, width: 40 }, 0.5),
  failed({ n: 512, width: 1 }, 'skipped', 'too small'),
]);

test('sorts by number, filters, and plots samples, with no error and no request', async () => {
  const { page, incidents, column } = await open((await render([sweep])).text);
  await page.getByText('4 cases').click();
  await page.getByRole('button', { name: /^n\W*$/ }).click();
  expect(await column(1)).toEqual(['512', '8Ki', '1Mi', '1Gi']);
  await page.getByRole('button', { name: 'time' }).click();
  expect(await column(3)).toEqual(['833.3 ns', '111.1 µs', '2.000 ms', '']);
  await page.getByRole('button', { name: 'GB/s' }).dblclick();
  expect(await column(5)).toEqual(['1,200', '9.000', '0.500', '']);
  await page.getByRole('searchbox').fill('skipped');
  expect(await column(1)).toEqual(['512']);
  await page.getByRole('searchbox').fill('width=4');
  expect(await column(1)).toEqual(['1Gi', '1Mi']);
  await page.locator('.cases summary').first().click();
  await expect.poll(() => page.locator('.cases circle').count()).toBe(15);
  expect(incidents).toEqual([]);
});

test('shows a long table a page at a time, and sorts all of it', async () => {
  const long = results(Array.from({ length: 450 }, (_, n) => rated({ n }, n + 1)));
  const { page, column } = await open((await render([long])).text);
  await page.getByText('450 cases').click();
  expect(await column(1)).toHaveLength(200);
  await page.getByRole('button', { name: 'Show more' }).click();
  expect(await column(1)).toHaveLength(400);
  await page.getByRole('button', { name: 'GB/s' }).dblclick();
  expect((await column(1))[0]).toBe('449');
});

test('gives its charts, rows and samples with scripts off', async () => {
  const { page, column } = await open((await render([sweep])).text, { javaScriptEnabled: false });
  expect(await page.locator('svg.plot').first().isVisible()).toBe(true);
  await page.getByText('4 cases').click();
  expect(await column(1)).toEqual(['1Mi', '1Gi', '8Ki', '512']);
  await page.locator('.cases summary').first().click();
  expect(await page.locator('.cases details[open]').innerText()).toContain('µs: 110.9 110.9 110.9 |');
});

test('fits a phone, and follows the dark scheme', async () => {
  const wide = results(
    matrix({ n: [1, 2, 3], id: ['a', 'b', 'c', 'd'] }).map(({ n = 0, id }) =>
      rated({ n }, 5, { device: `${id}` }),
    ),
  );
  const { page } = await open((await render([wide])).text, {
    viewport: { width: 360, height: 700 },
    colorScheme: 'dark',
  });
  await page.getByText('12 cases').click();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(13, 17, 23)');
});

test("users' text stays text in a report and in a comparison", async () => {
  const pages = [
    (await render([awkward()])).text,
    renderComparison(compare(awkward(), awkward()), { format: 'html' }),
  ];
  for (const html of pages) {
    const { page, incidents } = await open(html);
    expect(await page.locator('script').count()).toBe(1);
    expect(await page.locator('main').innerText()).toContain(`${AWKWARD}/${AWKWARD}0`);
    expect(incidents).toEqual([]);
  }
});

test('every SVG file and the JUnit export are well-formed XML', async () => {
  const { files } = await render([awkward()], { format: 'markdown', chartPrefix: '' });
  const junit = await render([awkward()], { format: 'junit' });
  expect(Object.keys(files)).toHaveLength(8);
  expect(await faultsAsXml([...Object.values(files), junit.text])).toEqual([]);
  expect(await faultsAsXml(['<a>&</a>'])).toHaveLength(1);
  expect([...Object.values(files), junit.text].join()).not.toContain('<script');
});
