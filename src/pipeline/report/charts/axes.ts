import type { CaseIdentity, MeasuredCase } from '../../../core/stored/results.js';
import { groupBy } from '../../results/group-by.js';
import { bufferTotal } from '../lineup/sizes.js';
import { formatParameter, own, type ParameterValue, parameterNames } from '../text/parameters.js';

/** A parameter that varies, with any that move together with it. */
export interface Axis {
  name: string;
  companions: string[];
  /** A `size` changes how much work there is. A `number` is assumed to change only how the work is done. */
  kind: 'size' | 'number' | 'word';
  /** Numbers ascend; words keep the suite's order. */
  values: ParameterValue[];
  /** Whether the values count bytes. */
  bytes: boolean;
}

/** No device has work-groups this large, so a parameter that reaches it is a size. */
const SMALLEST_SIZE = 4096;

/** A parameter that doubles the buffers is a size too. Scratch space for a tuning choice grows them less. */
const LEAST_GROWTH = 2;

/** Shown where a case lacks the parameter, as happens between two versions of a suite. */
const ABSENT = '–';

export function valueOn(name: string, { parameters }: CaseIdentity): ParameterValue {
  return own(parameters, name) ?? ABSENT;
}

/** `4Mi`, or `640, 480` for values that move together. */
export function labelOn({ name, companions }: Axis, result: MeasuredCase): string {
  return [name, ...companions].map((each) => formatParameter(valueOn(each, result))).join(', ');
}

export function axisTitle({ name, companions }: Axis): string {
  return [name, ...companions].join(', ');
}

/** `n=4Mi width=4` */
export function settingOn(axes: Axis[], result: CaseIdentity): string {
  const names = axes.flatMap(({ name, companions }) => [name, ...companions]);
  return names.map((name) => `${name}=${formatParameter(valueOn(name, result))}`).join(' ');
}

function growsBuffers(name: string, cases: MeasuredCase[]): boolean {
  const others = (result: MeasuredCase): string =>
    result.device + JSON.stringify({ ...result.parameters, [name]: 0 });
  return groupBy(cases, others).some((group) => {
    const totals = group.map((result) => bufferTotal(result) ?? 0).sort((a, b) => a - b);
    return (totals[0] ?? 0) > 0 && (totals.at(-1) ?? 0) >= LEAST_GROWTH * (totals[0] ?? 0);
  });
}

function countsBytes(name: string, cases: MeasuredCase[]): boolean {
  const isSizeOfBuffer = (result: MeasuredCase): boolean =>
    Object.values(result.sizes?.buffers ?? {}).includes(Number(valueOn(name, result)));
  return /byte/i.test(name) || cases.every(isSizeOfBuffer);
}

function axisOf(name: string, cases: MeasuredCase[]): Axis {
  const values = [...new Set(cases.map((result) => valueOn(name, result)))];
  if (values.length < 2 || !values.every((value) => typeof value === 'number')) {
    return { name, companions: [], kind: 'word', values, bytes: false };
  }
  values.sort((a, b) => a - b);
  const isSize = (values.at(-1) ?? 0) >= SMALLEST_SIZE || growsBuffers(name, cases);
  return {
    name,
    companions: [],
    kind: isSize ? 'size' : 'number',
    values,
    bytes: isSize && countsBytes(name, cases),
  };
}

function moveTogether(a: Axis, b: Axis, cases: MeasuredCase[]): boolean {
  if (a.values.length !== b.values.length) return false;
  const pairs = new Set(cases.map((result) => `${valueOn(a.name, result)}\0${valueOn(b.name, result)}`));
  return pairs.size === a.values.length;
}

export function axesOf(cases: MeasuredCase[]): Axis[] {
  const axes: Axis[] = [];
  for (const axis of parameterNames(cases).map((name) => axisOf(name, cases))) {
    if (axis.values.length < 2) continue;
    const leader = axes.find((other) => moveTogether(other, axis, cases));
    if (leader) leader.companions.push(axis.name);
    else axes.push(axis);
  }
  return axes;
}
