import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import puppeteer, { type Browser, type Viewport } from 'puppeteer-core';

function find(variable: string, names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return (
    process.env[variable] ??
    folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync)
  );
}

/** `npm run test:firefox` sets this. */
export const IN_FIREFOX = process.env.TEST_BROWSER === 'firefox';

export function launch(): Promise<Browser> {
  if (IN_FIREFOX) {
    const firefox = find('FIREFOX', ['firefox-esr', 'firefox']);
    if (!firefox) throw new Error('These tests need Firefox: put it on PATH, or name it in $FIREFOX.');
    return puppeteer.launch({ browser: 'firefox', executablePath: firefox });
  }
  const executablePath = find('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
  if (!executablePath) throw new Error('These tests need Chromium: put it on PATH, or name it in $CHROMIUM.');
  // Chromium's sandbox does not start as root, which is how containers run.
  return puppeteer.launch({ executablePath, args: process.getuid?.() === 0 ? ['--no-sandbox'] : [] });
}

export const PHONE = { width: 390, height: 800 };

/** `incidents` collects whatever a quiet page never causes. */
export async function open(
  browser: Browser,
  html: string,
  viewport: Viewport = { width: 1280, height: 720 },
  scripts = true,
) {
  const page = await browser.newPage();
  const incidents: string[] = [];
  page.on('console', (message) => incidents.push(message.text()));
  page.on('pageerror', (error) => incidents.push(String(error)));
  page.on('request', (request) => request.url().startsWith('data:') || incidents.push(request.url()));
  page.on('dialog', (dialog) => {
    incidents.push(dialog.message());
    return dialog.dismiss();
  });
  await page.setViewport(viewport);
  if (!scripts) await page.setJavaScriptEnabled(false);
  await page.setContent(html);
  /** The text of the visible elements that match. */
  const texts = (selector: string) =>
    page.evaluate(
      (selector) =>
        [...document.querySelectorAll(selector)]
          .filter((node) => node.checkVisibility())
          .map((node) => node.textContent.replace(/\s+/g, ' ').trim()),
      selector,
    );
  return {
    page,
    incidents,
    texts,
    column: (index: number) => texts(`.cases tbody td:nth-child(${index})`),
    sortBy: async (title: string) => (await page.$(`::-p-xpath(//th/button[.="${title}"])`))?.click(),
    filter: (query: string) =>
      page.$eval(
        'input',
        (input, value) => Object.assign(input, { value }).dispatchEvent(new Event('input')),
        query,
      ),
  };
}
