// What templates see. Users' templates rely on the fields that docs/templates.md lists, and the others are free to change.

import type { Warning } from '../../../core/stored/results.js';

export interface ReportView {
  title: string;
  /** The suite's own, where there is only one. */
  description?: string;
  /** What a reader must know first, such as that a run is incomplete. */
  notices: string[];
  /** The name of the device that ratios refer to; absent where there is only one. */
  baseline?: string;
  devices: DeviceView[];
  /** For each device but the baseline, a sentence on where it is faster, level and slower. */
  findings: string[];
  /** How many benchmarks have no line at the top, for want of room. */
  unlisted?: string;
  /** One for each device that has three or more runs of some suite. */
  histories: HistoryView[];
  summary: SummaryRow[];
  benchmarks: BenchmarkView[];
  /** The same rows and benchmarks, by what they measure. */
  groups: (GroupView & { benchmarks: BenchmarkView[] })[];
  roofline?: Chart;
  /** Each has a value for each device. */
  facts: { name: string; values: string[] }[];
  runs: RunView[];
}

export interface HistoryView {
  /** `12 runs of NVIDIA H200` */
  title: string;
  /** When the first and the last of them began. */
  period?: string;
  /** The latest first. */
  changes: ChangeView[];
  /** How many changes are left out, for want of room. */
  more?: string;
  /** Where there are no changes, a sentence on how far that is known. */
  calm?: string;
  /** A sentence on the steps that got no verdict. */
  unclear?: string;
  /** A sentence for each reason why steps could not be compared. */
  gaps: string[];
}

/** Cases of a benchmark that changed in the same way at one run. */
export interface ChangeView {
  /** The benchmark's. */
  title: string;
  anchor: string;
  kind: 'slower' | 'faster' | 'failed' | 'mended' | 'missing';
  /** `1.10× slower`, `now invalid` */
  change: string;
  run: string;
  commit?: string;
  /** Which cases, and what else was different in that run. */
  detail: string;
}

/** How a series looks in charts. */
export interface Key {
  name: string;
  color: string;
  glyph: string;
  /** A series' marks have the class `s0`, `s1` and so on. */
  series: number;
}

export interface GroupView {
  title: string;
  anchor: string;
  /** Its lines at the top of the report: one, or one for each benchmark where these are unlike. */
  lines: GroupLine[];
  rows: SummaryRow[];
}

export interface GroupLine {
  title: string;
  anchor: string;
  /** `6 benchmarks`, or a single benchmark's quantity. */
  about: string;
  /** One for each device. */
  cells: GroupCell[];
}

export interface GroupCell {
  device: Key;
  /** To the baseline, over the figures that have no warning: `1.40× faster`, `level`, `slower in 2 of 6` or `mixed`. */
  ratio?: string;
  kind?: 'faster' | 'slower' | 'level' | 'mixed';
  /** Where noise leaves no ratio, what the noisy figures suggest: `about 150× slower`. */
  estimate?: string;
  /** The range and the number of benchmarks behind the ratio, or why there is none. */
  basis?: string;
  /** `2 doubtful left out` */
  omitted?: string;
  /** Whether it is faster than every other device. */
  leads?: boolean;
  /** The best validated figure, and the case that gave it. */
  peak?: { figure: string; source: string; anchor: string; bound: string } & Doubts;
}

/** What stands beside a figure. */
export interface Doubts {
  /** The ± of the case's time, which is shown beside each of its figures. */
  uncertainty?: string;
  /** Whether that ± is too wide to trust. */
  wide?: boolean;
  /** Its warnings, as they are worded for this case. Noise that a notice explains is not among them. */
  reasons?: Reason[];
}

export interface Reason extends Warning {
  /** Whether the figure may be wrong, as opposed to imprecise or misleading. */
  grave: boolean;
  /** Whether it says only that the case is small. */
  minor: boolean;
}

export interface DeviceView extends Key {
  description: string;
  baseline: boolean;
  tally: string;
  /** Whether any case failed. Skipping is not failing. */
  failed: boolean;
}

export interface SummaryRow {
  title: string;
  anchor: string;
  quantity: string;
  /** Whether the devices ran problems of different sizes. */
  unequal: boolean;
  /** One for each device. */
  cells: SummaryCell[];
}

export interface SummaryCell extends Doubts {
  device: Key;
  figure?: string;
  /** The figure in two parts, in a unit that its group shares. */
  amount?: string;
  unit?: string;
  /** `amount` before its decimal point and from there on, so that a column's points can line up. */
  whole?: string;
  fraction?: string;
  /** The ± of the figure itself, which for a rate differs from `uncertainty`. */
  margin?: string;
  /** Its buffers in all, where the devices' times are for different sizes. */
  size?: string;
  /** Whether it is validated, and ahead of every other device beyond a tie. */
  leads?: boolean;
  /** Whether it is unvalidated or impossible. */
  untrusted?: boolean;
  /** Whether a warning on either side keeps `ratio` out of the group's. */
  uncounted?: boolean;
  parameters?: string;
  /** The speed-up over the benchmark's baseline case: `3.21× (3.10 to 3.32) over variant=naive`. */
  gain?: string;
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
  /** `18 cases on 2 devices` */
  extent: string;
  /** Sentences on how to read its figures, such as that the devices ran different sizes. */
  remarks: string[];
  /** Over its runs, the latest first. */
  changes: ChangeView[];
  charts: Chart[];
  searches: SearchView[];
  /** Of the best case on each device, after `bench explain`. */
  explanations: ExplanationView[];
  problems: Problem[];
  table: Table;
}

export interface ExplanationView {
  /** The device and the parameters, where there is a choice. */
  title?: string;
  /** `Bound by memory, at 94% of the limit.` */
  verdict: string;
  /** `share` is 1 at the limit. */
  limits: { name: string; share: number; percent: string; figures: string }[];
  /** Where the time of several steps goes. `share` is of a run. */
  steps: ExplanationView['limits'];
  /** A line for each of the main kernels, and one for the sensors. */
  facts: string[];
  /** `place` is `file:line`, where a line is at fault. */
  advice: { finding: string; remedy: string; place?: string; excerpt?: string }[];
  noAdvice?: string;
  /** The lines that its kernels ran. `share` is of the run's time, and `basis` says how that is known. */
  source?: {
    basis: string;
    files: {
      name: string;
      lines: {
        number: number;
        text: string;
        share: number;
        percent: string;
        notes: string[];
        gap: boolean;
      }[];
    }[];
  };
  /** The device's other cases. */
  others?: ExplanationView[];
}

export interface SearchView {
  /** The winner's total and its gain. Empty where it has neither. */
  verdict: string;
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
  minor?: boolean;
  /** Whether a notice already says it for the whole report. */
  told?: boolean;
  grave?: boolean;
}

export interface Chart {
  /** Unique in the report, and fit for a file's name. */
  id: string;
  title: string;
  note?: string;
  legend: Key[];
  /** `<svg>` elements, all of `width` by `height` pixels. */
  panels: string[];
  /** The same panels drawn for a phone and for paper, where `panels` are too wide for those. */
  narrow?: string[];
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

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

export interface Cell {
  text: string;
  /** The number to sort by, where the text does not spell it. */
  order?: string;
  /** The number to sort by, where the text spells a range or is cut short. */
  rank?: string;
  /** Whether the cell holds words, as opposed to a figure. */
  words?: boolean;
  /** Whether it is a message, in which what stands between backticks is code. */
  prose?: boolean;
  /** How a terminal shows it. */
  style?: Style;
  /** Blanks to put after a figure, so that the decimal points of its column line up. */
  pad?: string;
  /** The warnings that the text names, as they are worded for this row's case. */
  reasons?: Reason[];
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
  /** `3 of 4 cases judged` */
  judged: string;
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
