import type { Key } from '../view/model.js';

/** After Okabe and Ito's colour-blind-safe set, with blue, yellow and black moved to show on dark and light. */
const COLORS = ['#2380cf', '#e69f00', '#009e73', '#cc79a7', '#d55e00', '#56b4e9', '#8c8c8c', '#a89a1c'];

/** Shapes tell series apart in print, and once the colours repeat. */
const SHAPES = [
  ['circle', '●'],
  ['square', '■'],
  ['triangle', '▲'],
  ['diamond', '◆'],
  ['star', '★'],
] as const;

export const MOST_SERIES = COLORS.length;

export function colorAt(index: number): string {
  return COLORS[index % COLORS.length] ?? 'currentColor';
}

/** The class by which the page's legend hides and shows a series. */
export function classAt(index: number): string {
  return `s${index}`;
}

export function symbolAt(index: number): string {
  return SHAPES[index % SHAPES.length]?.[0] ?? 'circle';
}

export function keyAt(index: number, name: string): Key {
  return { name, series: index, color: colorAt(index), glyph: SHAPES[index % SHAPES.length]?.[1] ?? '●' };
}
