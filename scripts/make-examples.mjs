// Makes the example pages and the README's picture from the results in reports/examples. Needs Chromium.
//   npm run build && node scripts/make-examples.mjs [FOLDER]     the pages go to FOLDER, or results/examples

import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { BENCH, timed } from '../benchmarks/drive.mjs';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const RESULTS = join(ROOT, 'reports/examples');
const PICTURE = join(ROOT, 'docs/report.png');
const folder = resolve(process.argv[2] ?? join(ROOT, 'results/examples'));

/** Which results each page is of. The first device in alphabetical order is the baseline. */
const PAGES = { all: /./, gpus: /^h[12]00-(peak|cache|latency)\./, h100: /^h100-/ };

/** The picture is of this page: its top, and these benchmarks, with the readout on the last. */
const PICTURED = { page: 'gpus', benchmarks: ['cache-read', 'latency-chase'] };

for (const [name, pattern] of Object.entries(PAGES)) {
  const files = readdirSync(RESULTS).filter((file) => pattern.test(file));
  const out = join(folder, `${name}.html`);
  timed([...BENCH, 'report', ...files.sort().map((file) => join(RESULTS, file)), '--out', out]);
  console.log(out);
}

const browser = await puppeteer.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: process.getuid?.() === 0 ? ['--no-sandbox'] : [],
});
try {
  const page = await browser.newPage();
  await page.setViewport({ width: 1200, height: 1400 });
  await page.goto(pathToFileURL(join(folder, `${PICTURED.page}.html`)).href);
  const height = await page.evaluate((names) => {
    const main = document.querySelector('main');
    const sections = names.map((name) => main.querySelector(`section[id$="${name}"]`));
    if (sections.includes(null)) throw new Error(`the results lack one of ${names.join(', ')}`);
    main.replaceChildren(...sections);
    return Math.ceil(document.body.getBoundingClientRect().height);
  }, PICTURED.benchmarks);
  await page.hover('section:last-child svg.plot');
  await page.screenshot({
    path: PICTURE,
    clip: { x: 0, y: 0, width: 1200, height },
    captureBeyondViewport: false,
  });
  console.log(PICTURE);
} finally {
  await browser.close();
}
