import { fill } from '../templates.js';
import { oneLine, shorten } from '../text/text.js';
import type { Chart } from '../view/model.js';
import { CHARACTER_WIDTH } from './panel.js';
import { withoutReadout } from './readout.js';

/** A pull request shows about 900 pixels; two large panels are scaled down only a little. */
const WIDEST = 1040;

const PADDING = 12;
const LINE_HEIGHT = 20;

/** A legend's glyph, and the gap before the next. */
const KEY_WIDTH = 34;

/** A chart as one SVG file: its legend, then its panels in a grid. */
export function standaloneSvg(chart: Chart): string {
  const across = Math.min(chart.panels.length, Math.floor(WIDEST / chart.width));
  const inner = across * chart.width;
  let [x, y] = [0, chart.legend.length > 0 ? LINE_HEIGHT : 0];
  const legend = chart.legend.map((key) => {
    const name = shorten(oneLine(key.name), Math.floor((inner - KEY_WIDTH) / CHARACTER_WIDTH));
    const width = KEY_WIDTH + name.length * CHARACTER_WIDTH;
    if (x > 0 && x + width > inner) [x, y] = [0, y + LINE_HEIGHT];
    x += width;
    return { ...key, name, x: Math.round(PADDING + x - width), y };
  });
  const panels = chart.panels.map((svg, index) => ({
    svg: withoutReadout(svg),
    x: PADDING + (index % across) * chart.width,
    y: PADDING + y + Math.floor(index / across) * chart.height,
  }));
  const height = 2 * PADDING + y + Math.ceil(panels.length / across) * chart.height;
  return fill('chart.svg', { title: chart.title, width: inner + 2 * PADDING, height, legend, panels });
}
