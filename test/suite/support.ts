// Plans suites in this process, without a device.

import { join } from 'node:path';
import { SuiteError } from '../../src/core/protocol/diagnostic.js';
import { bindCase } from '../../src/pipeline/plan/bind/bind-case.js';
import { identityOf } from '../../src/pipeline/plan/case.js';
import { listCases, makePlan, type Selection } from '../../src/pipeline/plan/plan.js';
import { loadSuites } from '../../src/pipeline/suite/load.js';
import { scratch } from '../support/bench.js';

interface Options extends Selection {
  files?: Record<string, string | Uint8Array>;
}

/** A suite whose one benchmark, `b`, inherits all that it needs and has these lines. They start on line 8. */
export function benchmark(lines = '') {
  return `defaults:
  code: "kernel void k(global float *a) {}"
  parameters: { n: 4 }
  buffers: { a: { type: float, length: 4 } }
  run: { kernel: k, args: [a], global: 4 }
benchmarks:
  b:
${lines.replace(/^/gm, '    ')}
`;
}

export function planOf(suite: string, { files, ...selection }: Options = {}) {
  return makePlan(loadSuites([join(scratch({ 'suite.yaml': suite, ...files }), 'suite.yaml')]), selection);
}

export function identities(suite: string, options?: Options) {
  return listCases(planOf(suite, options)).map(identityOf);
}

export function parametersOf(lines: string, options?: Options) {
  return identities(benchmark(lines), options).map(({ parameters }) => parameters);
}

/** The first case. */
export function boundOf(suite: string, options?: Options) {
  const plan = planOf(suite, options);
  const { bound } = bindCase(listCases(plan)[0], plan.files);
  if (!bound) throw new Error('the case needs a device');
  return bound;
}

export function faultsOf(suite: string, options?: Options) {
  try {
    planOf(suite, options);
    return [];
  } catch (error) {
    if (error instanceof SuiteError) return error.diagnostics;
    throw error;
  }
}
