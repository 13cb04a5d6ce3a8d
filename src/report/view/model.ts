// What templates see; docs/templates.md describes it. Users' templates rely on every field.

import type { Warning } from '../../stored/results.js';

export interface ReportView {
  title: string;
  /** The suite's own, where there is only one. */
  description?: string;
  /** What a reader must know first, such as that a run is incomplete. */
  notices: string[];
  /** The name of the device that ratios refer to; absent where there is only one. */
  baseline?: string;
  devices: DeviceView[];
  summary: SummaryRow[];
  benchmarks: BenchmarkView[];
  roofline?: Chart;
  /** Each has a value for each device. */
  facts: { name: string; values: string[] }[];
  runs: RunView[];
}

/** How a series looks in charts. */
export interface Key {
  name: string;
  color: string;
  glyph: string;
}

export interface DeviceView extends Key {
  description: string;
  baseline: boolean;
  tally: string;
  /** Whether any case failed. Skipping is not failing. */
  failed: boolean;
  /** The geometric mean of the summary's ratios. */
  ratio?: string;
  /** On how many benchmarks it leads. */
  standing?: string;
}

export interface SummaryRow {
  title: string;
  anchor: string;
  quantity: string;
  /** One for each device. */
  cells: SummaryCell[];
}

export interface SummaryCell {
  device: Key;
  figure?: string;
  margin?: string;
  parameters?: string;
  ratio?: string;
  /** Speed as a percentage of the fastest device's. */
  share?: string;
  /** Whether the device leads, alone or in a tie. */
  winner?: boolean;
  marks?: string[];
  note?: string;
  /** The cases without figures, by status. */
  missing?: string;
  failed?: boolean;
}

export interface BenchmarkView {
  title: string;
  anchor: string;
  description?: string;
  method: string;
  tally: string;
  charts: Chart[];
  searches: SearchView[];
  problems: Problem[];
  table: Table;
}

export interface SearchView {
  title: string;
  outcome: string;
  winners: string[];
}

/** Cases that share a failure, a reason to be skipped, or a warning. */
export interface Problem {
  kind: 'failed' | 'skipped' | 'warning';
  /** The status, or the warning's code. */
  code: string;
  /** Which cases. */
  scope: string;
  message: string;
  remedy?: string;
}

export interface Chart {
  /** Unique in the report, and fit for a file's name. */
  id: string;
  title: string;
  note?: string;
  legend: Key[];
  /** `<svg>` elements, all of `width` by `height` pixels. */
  panels: string[];
  width: number;
  height: number;
  /** The relative URL of the chart's SVG file, where one is written. */
  file?: string;
}

export interface Table {
  columns: { title: string; numeric: boolean }[];
  rows: Row[];
  /** How many rows there are, and how many of them are left out. */
  caption: string;
  /** Whether rows have samples. */
  sampled?: boolean;
}

export interface Row {
  /** A word to style the row by. */
  kind?: string;
  cells: Cell[];
  samples?: { count: string; values: string };
}

export interface Cell {
  text: string;
  /** The number to sort by, where the text does not spell it. */
  order?: string;
  /** The same, where the cell sorts by another cell's number. */
  rank?: string;
  /** Whether the cell holds words, as opposed to a figure. */
  words?: boolean;
  /** Whether its column holds words, even if this cell is empty. */
  wide?: boolean;
  /** Blanks to put after a figure, so that the decimal points of its column line up. */
  pad?: string;
  /** The warnings that the text names, as they are worded for this row's case. */
  reasons?: Warning[];
}

export interface RunView {
  name: string;
  description: string;
  command: string;
}

export interface ComparisonView {
  /** The outcome in a few words. */
  title: string;
  regressed: boolean;
  tally: string;
  /** The base and the new run, where the caller names them. */
  runs: { role: 'base' | 'new'; name: string; description?: string }[];
  /** A sentence on what counts as a regression. */
  threshold?: string;
  devices: string[];
  notices: string[];
  /** Cases that were ok and now fail, then warnings. */
  problems: Problem[];
  sections: { title: string; important: boolean; table: Table }[];
}
