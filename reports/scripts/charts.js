// A readout of the figures at the pointer or the keyboard's place, and legends that hide and show series.

import { element, shape } from './page.js';

const readout = element('div', { className: 'readout', role: 'status', hidden: true });
const cursor = shape('path', { class: 'cursor', fill: 'none', stroke: 'currentColor' });
document.body.append(readout);

/** The panel and the stop that the readout shows. */
let current;

const allStops = new WeakMap();

function legendKey(panel, series) {
  return panel.closest('figure')?.querySelector(`.legend [data-series="${series}"]`);
}

/** The places that have figures, without the series that are hidden. */
function stopsOf(panel) {
  if (!allStops.has(panel)) {
    allStops.set(panel, JSON.parse(panel.querySelector('metadata').textContent));
    // The browser would show these tooltips on top of the readout.
    for (const title of panel.querySelectorAll('title')) title.remove();
  }
  const off = panel.closest('figure')?.querySelectorAll('.legend .off') ?? [];
  const hidden = new Set(Array.from(off, (key) => Number(key.dataset.series)));
  return allStops
    .get(panel)
    .map((stop) => ({ ...stop, lines: stop.lines.filter(([series]) => !hidden.has(series)) }))
    .filter(({ lines }) => lines.length > 0);
}

function hideReadout() {
  current = undefined;
  readout.hidden = true;
  cursor.remove();
}

/** The room under a panel's plot that its axis takes, and the gap between the readout and what it describes. */
const AXIS_HEIGHT = 38;
const GAP = 14;

function cursorPath({ x, y }, { width, height }) {
  if (y === undefined) return `M${x} 8V${height - AXIS_HEIGHT}`;
  return x === undefined ? `M2 ${y - 8}v16M${width - 2} ${y - 8}v16` : `M${x - 8} ${y}a8 8 0 1 0 0 -.01`;
}

/** Beside the stop, on its wider side if there is room; or else below or above the panel. Never on the stop. */
function placeReadout(panel, { x, y }) {
  const frame = panel.getBoundingClientRect();
  const scale = frame.width / panel.viewBox.baseVal.width;
  const at = x === undefined ? frame.right : frame.left + x * scale;
  const room = document.documentElement.clientWidth;
  const { offsetWidth: width, offsetHeight: height } = readout;
  const sides = [at + GAP, at - GAP - width];
  if (x !== undefined && at > frame.left + frame.width / 2) sides.reverse();
  const beside = sides.find((left) => left >= 0 && left + width <= room);
  const left = beside ?? Math.max(0, Math.min(at - width / 2, room - width));
  const level = frame.top + (y === undefined ? 8 : y * scale - height / 2);
  const outside = frame.bottom + height <= innerHeight ? frame.bottom : frame.top - height;
  readout.style.translate = `${left + scrollX}px ${(beside === undefined ? outside : level) + scrollY}px`;
}

function showReadout(panel, stops, index) {
  const stop = stops[index];
  if (!stop) return hideReadout();
  current = { panel, index };
  const lines = stop.lines.map(([series, text]) => {
    const key = legendKey(panel, series)?.firstChild.cloneNode(true);
    return element('p', {}, element('span', {}, ...(key?.childNodes ?? [])), ' ', element('b', {}, text));
  });
  readout.replaceChildren(element('p', { className: 'aside' }, stop.heading), ...lines);
  readout.hidden = false;
  cursor.setAttribute('d', cursorPath(stop, panel.viewBox.baseVal));
  panel.append(cursor);
  placeReadout(panel, stop);
}

function followPointer({ target, clientX, clientY }) {
  const panel = target.closest?.('svg.plot');
  if (!panel) return hideReadout();
  const at = new DOMPoint(clientX, clientY).matrixTransform(panel.getScreenCTM().inverse());
  const stops = stopsOf(panel);
  const distances = stops.map(({ x = at.x, y = at.y }) => Math.hypot(x - at.x, y - at.y));
  showReadout(panel, stops, distances.indexOf(Math.min(...distances)));
}

const STRIDES = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

function followKeys(event) {
  const { target: panel, key } = event;
  if (key === 'Escape') return hideReadout();
  if (!panel.matches('svg.plot') || !(key in STRIDES)) return;
  event.preventDefault();
  const stops = stopsOf(panel);
  const from = current?.panel === panel ? current.index : -1;
  showReadout(panel, stops, Math.max(0, Math.min(from + STRIDES[key], stops.length - 1)));
}

function makeToggle(key) {
  const button = element('button', { type: 'button', ariaPressed: 'true' }, ...key.childNodes);
  key.append(button);
  button.addEventListener('click', () => {
    const off = key.classList.toggle('off');
    button.ariaPressed = String(!off);
    for (const marks of key.closest('figure').querySelectorAll(`.s${key.dataset.series}`)) {
      marks.style.display = off ? 'none' : '';
    }
  });
}

document.addEventListener('pointermove', followPointer);
document.addEventListener('pointerdown', followPointer);
document.addEventListener('keydown', followKeys);
document.querySelectorAll('.legend [data-series]').forEach(makeToggle);
for (const panel of document.querySelectorAll('svg.plot')) {
  const title = panel.closest('figure')?.querySelector('figcaption')?.textContent ?? 'chart';
  panel.setAttribute('tabindex', '0');
  panel.setAttribute('role', 'img');
  panel.setAttribute('aria-label', `${title}. The arrow keys read its figures.`);
}
// A listener for focus on an SVG element itself would make its parts focusable, so these are on the document.
document.addEventListener('focusin', ({ target }) => {
  if (current?.panel === target) return;
  if (target.matches('svg.plot')) showReadout(target, stopsOf(target), 0);
  else hideReadout();
});
