import { summarize } from '../../src/core/stats/summary.js';
import type {
  CaseResult,
  Device,
  FailedCase,
  MeasuredCase,
  Parameters,
  Results,
  RunRecord,
} from '../../src/core/stored/results.js';

export function device(id: string, facts: Partial<Device> = {}): Device {
  return { id, name: `Device ${id}`, platform: 'Platform', type: 'gpu', driver: '1.0', ...facts };
}

/** A case with only the fixed fields, from the samples of each round. */
export function sampled(
  parameters: Parameters,
  rounds: number[][],
  more: Partial<MeasuredCase> = {},
): MeasuredCase {
  const samples = rounds.flat();
  const { median, min, mean } = summarize(samples);
  return {
    suite: 'suite',
    benchmark: 'kernel',
    parameters,
    device: 'a',
    status: 'ok',
    validated: true,
    timer: 'device',
    statistic: 'median',
    batch: 1,
    samples: { device: samples, host: samples.map((time) => time + 5000), enqueue: samples.map(() => 900) },
    rounds: rounds.map((round) => round.length),
    time: { median, min, mean },
    metrics: {},
    warnings: [],
    ...more,
  };
}

/** A case whose five rounds lie within 0.2% of `time`, which is its median. */
export function timed(parameters: Parameters, time: number, more: Partial<MeasuredCase> = {}): MeasuredCase {
  const rounds = [0.998, 1.001, 1, 0.999, 1.002].map((luck) =>
    [0.9999, 1, 1.0001].map((own) => time * luck * own),
  );
  return sampled(parameters, rounds, more);
}

/** A case that moves a megabyte at so many GB/s. */
export function rated(
  parameters: Parameters,
  gigabytes: number,
  more: Partial<MeasuredCase> = {},
): MeasuredCase {
  const metrics = { bytes: { value: gigabytes * 1e9, unit: 'B/s', better: 'higher' as const } };
  return timed(parameters, 1e6 / gigabytes, { metrics, ...more });
}

export function failed(
  parameters: Parameters,
  status: FailedCase['status'],
  message: string,
  more: Partial<FailedCase> = {},
): FailedCase {
  return { suite: 'suite', benchmark: 'kernel', parameters, device: 'a', status, message, ...more };
}

export function results(cases: CaseResult[], more: Partial<Results> = {}): Results {
  const devices = [...new Set(cases.map((result) => result.device))].map((id) => device(id));
  return { version: 1, devices, cases, ...more };
}

export function run(more: Partial<RunRecord> = {}): RunRecord {
  return {
    tool: '0.1.0',
    started: '2026-01-02T03:04:05.000Z',
    command: ['bench', 'run', 'suite.yaml'],
    seed: 7,
    rounds: 5,
    host: { name: 'host', os: 'Linux', cpu: 'CPU', node: '20' },
    complete: true,
    plan: 'plan',
    ...more,
  };
}

/** A run for each value, on successive days and commits. */
export function nights<T>(values: T[], casesOf: (value: T) => CaseResult[]): Results[] {
  return values.map((value, night) => {
    const started = new Date(Date.UTC(2026, 0, 1 + night)).toISOString();
    const git = { commit: String(night).repeat(40), dirty: false };
    return results(casesOf(value), { run: run({ started, git }) });
  });
}

export function buffers(bytes: number) {
  return { sizes: { buffers: { a: bytes }, launches: [], steps: 1 } };
}

/** Every combination of the axes' values. */
export function matrix(axes: Record<string, Parameters[string][]>): Parameters[] {
  return Object.entries(axes).reduce<Parameters[]>(
    (rows, [name, values]) => rows.flatMap((row) => values.map((value) => ({ ...row, [name]: value }))),
    [{}],
  );
}

export const AWKWARD = '=<script>alert("x")</script> | a&b *c* `d` \'e\'';

/** Results with `AWKWARD` wherever a user can put text, and with every kind of chart. */
export function awkward(): Results {
  const [text, other] = [AWKWARD, `${AWKWARD}\x01\x1b]]>`];
  const metrics = {
    [text]: { value: 5, unit: text, better: 'higher' as const },
    bytes: { value: 1e9, unit: 'B/s', better: 'higher' as const },
    flops: { value: 2e9, unit: 'FLOP/s', better: 'higher' as const },
  };
  const more = {
    suite: text,
    metrics,
    steps: { [text]: 4, [other]: 5 },
    warnings: [{ code: text, message: text, remedy: text }],
  };
  const shapes = [
    matrix({ [text]: [text, other] }),
    matrix({ [text]: [1, 2, 3], w: [text, other] }),
    matrix({ [text]: [1, 2], [other]: [1, 2] }),
  ];
  const cases = [text, other].flatMap((id) => [
    ...shapes.flatMap((shape, index) =>
      shape.map((each) => timed(each, 900, { ...more, benchmark: `${text}${index}`, device: id })),
    ),
    failed({ [text]: text }, 'invalid', `${text}\n\`\`\`\n${other}`, {
      suite: text,
      benchmark: text,
      device: id,
    }),
  ]);
  const names = { suite: text, benchmark: `${text}0` };
  const trials = [{ parameters: { [text]: text }, value: 5 }];
  const search = {
    ...names,
    device: text,
    fixed: { [text]: text },
    strategy: text,
    objective: text,
    unit: text,
    space: 2,
  };
  return results(cases, {
    devices: [text, other].map((id) => device(id, { name: id, platform: text, driver: text })),
    run: run({ command: ['bench', 'run', text], host: { name: text, os: text, cpu: text, node: text } }),
    benchmarks: [{ ...names, description: text }],
    searches: [{ ...search, better: 'higher', trials, winners: [{ [text]: text }] }],
  });
}
