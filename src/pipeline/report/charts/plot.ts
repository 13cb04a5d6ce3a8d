// The parts of Observable Plot that charts use. scripts/bundle.mjs replaces the built file with a bundle of
// them, since Plot and D3 are some 700 modules, and loading those took longer than all the rest of a report.

export type { DotOptions, Markish, PlotOptions, ScaleOptions, SymbolType } from '@observablehq/plot';
export {
  areaY,
  axisX,
  axisY,
  cell,
  dot,
  frame,
  line,
  plot,
  rect,
  ruleX,
  ruleY,
  text,
} from '@observablehq/plot';
