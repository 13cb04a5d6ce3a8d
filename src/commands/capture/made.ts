// What the two kinds of capture are given, and what they make.

import type { CaseResult } from '../../core/stored/results.js';
import type { FoundDevice } from '../../pipeline/devices/discover.js';
import type { Item } from '../../pipeline/suite/yaml/print-yaml.js';
import type { Ending } from '../preload/observe.js';
import type { RecordedCommand } from '../preload/recording.js';
import type { CapturedKernel, Translator } from './translator.js';
import type { TrialRunner, TrialSetup } from './trials/trial-runner.js';

export interface CaptureOptions extends Pick<TrialSetup, 'onProgress'> {
  out: string;
  /** Globs on the names of the kernels to keep. Default: all. */
  kernel?: string[];
  /** Which launches of each kernel to keep, counted from 1. Of a sequence, its first and last among all launches. */
  launch?: (number | 'last')[];
  sequence?: boolean;
  /** Bytes of buffer contents in all. */
  maxData: number;
  /** Nanoseconds for each trial's build and run. */
  timeout?: number;
  /** Where to try the benchmarks. Default: each on the device that the program used. */
  device?: string;
  /** Called when the program has ended. The signal that it gives ends the capture, and nothing is kept. */
  onEnded(ending: Ending): AbortSignal | undefined;
}

export interface Workshop {
  options: CaptureOptions;
  translator: Translator;
  /** The benchmarks' `timeout`, where the usual one is too short for this program. */
  timeout?: string;
  deviceFor(command?: RecordedCommand): FoundDevice;
  runnerOn(device: FoundDevice): TrialRunner;
}

export interface Status {
  status: Exclude<CaseResult['status'], 'ok'> | 'validated' | 'unvalidated' | 'left out' | 'not chosen';
  notes: string[];
}

export interface Made extends Status {
  name: string;
  benchmark: Item;
  device: FoundDevice;
  kernels: CapturedKernel[];
  /** The kernel of each launch in a run. */
  order: CapturedKernel[];
  /** Why it may not stand for all of the program's launches. */
  doubt?: string;
}
