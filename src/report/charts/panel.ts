import * as Plot from '@observablehq/plot';
// This entry is one file. The main one is hundreds, and takes seven times as long to load.
import { parseHTML } from 'linkedom/worker';
import { oneLine, shorten } from '../text/text.js';
import type { Chart } from '../view/model.js';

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

/** Two large panels or three small ones fill a page's width, and either can be read on a phone. */
export function panelSize(panels: number): Size {
  return panels <= 2 || panels === 4 ? { width: 480, height: 270 } : { width: 340, height: 230 };
}

const { document } = parseHTML('<html></html>');

/** Plot's own axis for a logarithmic scale blanks most labels that are not powers of ten. */
function logAxis(axis: typeof Plot.axisX, scale: Plot.ScaleOptions = {}): Plot.Markish {
  const { type, ticks, tickFormat, tickSize, labelAnchor, labelArrow } = scale;
  return type === 'log' ? axis({ ticks, text: tickFormat, tickSize, labelAnchor, labelArrow }) : null;
}

/** Draws one panel as an `<svg>` element. Users' words go only into text nodes, which are escaped. */
export function drawPanel(title: string, size: Size, options: Plot.PlotOptions): string {
  const heading = Plot.text([shorten(oneLine(title), Math.floor(size.width / (CHARACTER_WIDTH + 0.5)))], {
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
  return svg.outerHTML.replace(
    / (?:d|transform|c?[xy][12]?|width|height)="[^"<>]*"(?=[^<>]*>)/g,
    (attribute) => attribute.replace(/(\.\d)\d+(?![\de])/g, '$1'),
  );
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
