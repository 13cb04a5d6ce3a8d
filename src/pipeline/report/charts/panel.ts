// This entry is one file. The main one is hundreds, and takes seven times as long to load.
import { parseHTML } from 'linkedom/worker';
import { distinguish } from '../text/text.js';
import type { Chart } from '../view/model.js';
import * as Plot from './plot.js';
import { readoutOf, type Stop } from './readout.js';

/** A chart before the report gives it an id. */
export type Drawing = Omit<Chart, 'id' | 'file'>;

export interface Size {
  width: number;
  height: number;
}

/** Four rows of three fill a screen. */
export const MOST_PANELS = 12;

/** The width of an average character in the charts' 11-pixel font. */
export const CHARACTER_WIDTH = 6.3;

/** Two large panels or three small ones fill a page's width. A small one fits a phone, and half a sheet. */
const LARGE = { width: 480, height: 270 };
const SMALL = { width: 340, height: 230 };

export type Panels = Pick<Chart, 'panels' | 'narrow' | 'width' | 'height'>;

/**
 * Draws a panel for each part. Large panels are drawn small as well, since scaling one down would make its
 * text unreadable. `draw` gets the part with a title that fits.
 */
export function drawPanels<T extends { title: string }>(
  parts: T[],
  draw: (part: T, size: Size) => string,
  { large = parts.length <= 2 || parts.length === 4, heightOf = (height: number) => height } = {},
): Panels {
  const drawAll = ({ width, height }: Size): string[] => {
    const titles = distinguish(
      parts.map(({ title }) => title),
      Math.floor(width / (CHARACTER_WIDTH + 0.8)),
    );
    return parts.map((part, index) =>
      draw({ ...part, title: titles[index] }, { width, height: heightOf(height) }),
    );
  };
  const size = large ? LARGE : SMALL;
  return {
    panels: drawAll(size),
    narrow: large ? drawAll(SMALL) : undefined,
    width: size.width,
    height: heightOf(size.height),
  };
}

const { document } = parseHTML('<html></html>');

/** Plot's own axis for a logarithmic scale blanks most labels that are not powers of ten. */
function logAxis(axis: typeof Plot.axisX, scale: Plot.ScaleOptions = {}): Plot.Markish {
  const { type, ticks, tickFormat, tickSize, labelAnchor, labelArrow } = scale;
  return type === 'log' ? axis({ ticks, text: tickFormat, tickSize, labelAnchor, labelArrow }) : null;
}

/** Draws one panel as an `<svg>` element. Users' words go only into text nodes, which are escaped. */
export function drawPanel(title: string, size: Size, options: Plot.PlotOptions, stops: Stop[]): string {
  const heading = Plot.text([title], {
    frameAnchor: 'top-left',
    dx: 2 - (options.marginLeft ?? 0),
    dy: 4 - (options.marginTop ?? 0),
    fontWeight: 600,
  });
  const svg = Plot.plot({
    document,
    ...size,
    ...options,
    className: 'plot',
    marks: [
      logAxis(Plot.axisX, options.x),
      logAxis(Plot.axisY, options.y),
      options.marks,
      title ? heading : null,
    ],
  });
  svg.querySelector('style')?.remove();
  svg.setAttribute('font-size', '11');
  // A tenth of a pixel is all that shows, and Plot writes up to fifteen places.
  const drawn = svg.outerHTML.replace(
    / (?:d|transform|c?[xy][12]?|width|height)="[^"<>]*"(?=[^<>]*>)/g,
    (attribute) => attribute.replace(/(\.\d)\d+(?![\de])/g, '$1'),
  );
  return `${drawn.slice(0, -'</svg>'.length)}${readoutOf(stops, svg.scale('x'), svg.scale('y'))}</svg>`;
}

/** Margins and axes for a chart with a numeric x axis. `headings` is the number of title lines above it. */
export function frame(headings: number, x: Plot.ScaleOptions, y: Plot.ScaleOptions): Plot.PlotOptions {
  return {
    marginTop: 10 + 16 * headings,
    marginLeft: 68,
    marginRight: 14,
    marginBottom: 38,
    x: { ...x, labelAnchor: 'center', labelArrow: false },
    y: { ...y, grid: true, tickSize: 0, labelAnchor: 'center', labelArrow: false },
    color: { type: 'identity' },
  };
}

export function captionOf(notes: (string | false)[]): string | undefined {
  return notes.filter(Boolean).join(' ') || undefined;
}
