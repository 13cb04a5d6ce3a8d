// The library. What it exports is kept for ever, so it exports no type of the engine's own.

export { InputError, NoDeviceError } from './core/protocol/errors.js';
export type {
  CaseIdentity,
  CaseResult,
  Device,
  FailedCase,
  MeasuredCase,
  Results,
} from './core/stored/results.js';
export type { DeviceOptions, Session } from './library/devices.js';
export { devices, open } from './library/devices.js';
export type {
  CompareSuitesOptions,
  Progress,
  RunOptions,
  SuiteComparison,
  TuneOptions,
} from './library/measuring.js';
export { compareSuites, explain, run, tune } from './library/measuring.js';
export type { RenderOptions } from './library/results.js';
export { compare, readResults, render } from './library/results.js';
export type { ParseOptions, Plan, PlanOptions, Suites } from './library/suites.js';
export { load, parse, plan } from './library/suites.js';
export type { CaseComparison, CompareOptions, Comparison, Verdict } from './pipeline/verdicts/comparison.js';
