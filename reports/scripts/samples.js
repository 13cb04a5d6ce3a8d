import { shape } from './page.js';

const PLOT = { width: 340, height: 112, left: 66, top: 8, bottom: 26 };

/** The width in pixels that `round 10` needs, and that its number alone needs. */
const ROUND_LABEL = { long: 50, short: 16 };

/** Plots text of the form `unit: a b c | d e f` in the order taken, with each round under its number. */
export function plotSamples(details) {
  const [unit, list] = details.lastChild.textContent.split(': ');
  const rounds = list.split(' | ').map((round) => round.split(' ').map(Number));
  const [low, high] = [Math.min(...rounds.flat()), Math.max(...rounds.flat())];
  const floor = PLOT.height - PLOT.bottom;
  const y = (value) => floor - (high > low ? (value - low) / (high - low) : 0.5) * (floor - PLOT.top);
  const room = (PLOT.width - PLOT.left) / rounds.length;
  const svg = shape('svg', { width: PLOT.width, height: PLOT.height, fill: 'currentColor' });
  for (const value of new Set([low, high])) {
    svg.append(
      shape('text', { x: PLOT.left - 6, y: y(value) + 4, 'text-anchor': 'end' }, `${value} ${unit}`),
    );
  }
  rounds.forEach((round, index) => {
    const left = PLOT.left + index * room;
    const x = (at) => left + ((at + 1) / (round.length + 1)) * room;
    svg.append(
      shape('rect', { x: left, width: 1, height: floor + 8, opacity: 0.3 }),
      ...round.map((value, at) => shape('circle', { cx: x(at), cy: y(value), r: 2, fill: 'var(--link)' })),
    );
    if (index % Math.ceil(ROUND_LABEL.short / room) > 0) return;
    const label = `${room >= ROUND_LABEL.long ? 'round ' : ''}${index + 1}`;
    svg.append(shape('text', { x: left + room / 2, y: PLOT.height - 6, 'text-anchor': 'middle' }, label));
  });
  if (room < ROUND_LABEL.long) {
    svg.append(shape('text', { x: PLOT.left - 6, y: PLOT.height - 6, 'text-anchor': 'end' }, 'round'));
  }
  details.firstChild.after(svg);
}
