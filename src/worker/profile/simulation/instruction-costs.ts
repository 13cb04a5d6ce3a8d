// What each of LLVM's instructions computes, and roughly what a GPU pays for it. A multiply-add of floats costs 1.

import type { CountedWork } from '../../../core/stored/profile.js';
import { CONSTANT, type Instruction } from './simulator.js';

export interface Cost {
  cost: number;
  operations?: [type: keyof CountedWork['operations'], count: number];
  /** The name of a function or a division that takes many instructions. */
  slow?: string;
  doubles?: boolean;
  /** Whether it makes a double of a float. */
  promotes?: boolean;
  barrier?: boolean;
}

/** By the numbers of LLVM's C interface. Any other is free, as a move between registers is. */
const OPCODES: Record<string, number[]> = {
  simple: [8, 9, 10, 11, 12, 13, 20, 21, 22, 23, 24, 25],
  division: [14, 15, 16, 17, 18, 19],
  choice: [3, 42, 43, 46],
  conversion: [33, 34, 35, 36],
  narrowing: [37],
  widening: [38],
  load: [27],
  store: [28],
  address: [29],
};
const KIND = new Map(Object.entries(OPCODES).flatMap(([kind, codes]) => codes.map((code) => [code, kind])));

/** From the instruction counts and the throughputs in NVIDIA's programming guide. */
const COSTS = {
  conversion: 4,
  betweenWidths: 8,
  division: 10,
  integerDivision: 24,
  byConstant: 3,
  native: 4,
};
const FUNCTIONS: [names: RegExp, cost: number][] = [
  [/^(native|half)_|^(r?sqrt|exp|exp2|exp10)$/, COSTS.native],
  [/^(a?(sin|cos|tan)(h|pi)?|sincos|atan2(pi)?|log(2|10|1p)?|expm1|cbrt|hypot|fmod|remainder|erfc?)$/, 25],
  [/^(pow[nr]?|rootn|[lt]gamma)$/, 60],
];
/** The operations of a built-in function for each component. */
const OPERATIONS: [names: RegExp, count: number][] = [
  [/^(fma|mad|fmuladd|mad24|mad_hi|mad_sat|dot|(fast_)?length)$/, 2],
  [/^(mix|cross|(fast_)?(distance|normalize))$/, 3],
  [/^(mul24|mul_hi|rotate|fsh[lr]|popcount|clz|r?hadd|(add|sub)_sat|abs(_diff)?|[su]?(min|max))$/, 1],
];
const FREE = /^(get_|lifetime|assume|as_|vload\d|vstore\d|fabs$|.*mem_fence$)/;

/** Without its mangling: `_Z3sinf` is `sin`, and `llvm.fmuladd.f32` is `fmuladd`. */
export function functionName({ callee = '' }: Instruction): string {
  const [prefix = '', length] = /^_Z(\d+)/.exec(callee) ?? [];
  return length ? callee.slice(prefix.length, prefix.length + Number(length)) : (callee.split('.')[1] ?? '');
}

export function isAccess(instruction: Instruction): boolean {
  const kind = KIND.get(instruction.opcode);
  return (
    kind === 'load' || kind === 'store' || /^(vload|vstore|atom|async)|_image/.test(functionName(instruction))
  );
}

function typeOf({ type }: Instruction): keyof CountedWork['operations'] {
  return /double/.test(type) ? 'fp64' : /float/.test(type) ? 'fp32' : /i64/.test(type) ? 'int64' : 'int32';
}

function componentsOf({ type, callee = '' }: Instruction): number {
  return Number((/^<(\d+) x/.exec(type) ?? /Dv(\d+)_/.exec(callee))?.[1] ?? 1);
}

function costOfOne(instruction: Instruction): Cost {
  const { opcode, operands, callee } = instruction;
  const [kind, type, name] = [KIND.get(opcode), typeOf(instruction), functionName(instruction)];
  if (kind === 'simple') return { cost: 1, operations: [type, 1] };
  if (kind === 'division' && type.startsWith('fp'))
    return { cost: COSTS.division, operations: [type, 1], slow: 'a division' };
  if (kind === 'division' && operands[1] === CONSTANT)
    return { cost: COSTS.byConstant, operations: [type, 1] };
  if (kind === 'division')
    return { cost: COSTS.integerDivision, operations: [type, 1], slow: 'an integer division' };
  if (kind === 'choice' || kind === 'address') return { cost: 1 };
  if (kind === 'conversion' || name.startsWith('convert_')) return { cost: COSTS.conversion };
  if (kind === 'narrowing') return { cost: COSTS.betweenWidths, doubles: true };
  if (kind === 'widening') return { cost: COSTS.betweenWidths / 2, promotes: true };
  if (!callee || !name || FREE.test(name)) return { cost: 0 };
  if (name.endsWith('barrier')) return { cost: 0, barrier: true };
  const [, cost] = FUNCTIONS.find(([names]) => names.test(name)) ?? [];
  if (cost)
    return { cost, operations: ['special', 1], slow: cost > COSTS.native ? `\`${name}\`` : undefined };
  const [, count] = OPERATIONS.find(([names]) => names.test(name)) ?? [];
  return { cost: Math.ceil((count ?? 1) / 2), operations: count ? [type, count] : undefined };
}

/** The integers that end up in memory or in a float. The others only find addresses and count turns. */
function dataOf(instructions: Instruction[]): Set<number> {
  const data = new Set<number>();
  const passesOn = (each: Instruction): boolean =>
    !['load', 'address'].includes(KIND.get(each.opcode) ?? '') &&
    !/^(vload|read_image)/.test(functionName(each));
  const RETURN = 1;
  for (const each of instructions) {
    const stores = KIND.get(each.opcode) === 'store' || /^(vstore|write_image)/.test(functionName(each));
    const hands = each.opcode === RETURN || /^atom/.test(functionName(each));
    if (stores) data.add(each.operands[functionName(each).startsWith('write') ? 2 : 0] as number);
    else if (hands) for (const operand of each.operands) data.add(operand);
  }
  for (const at of data) {
    const each = instructions[at];
    if (each && passesOn(each)) for (const operand of each.operands) data.add(operand);
  }
  return data;
}

/** For one run of each instruction. Accesses to memory are counted apart. */
export function costsOf(instructions: Instruction[]): Cost[] {
  const data = dataOf(instructions);
  return instructions.map((instruction, at) => {
    const { cost, operations, ...rest } = costOfOne(instruction);
    const [components, doubles] = [componentsOf(instruction), typeOf(instruction) === 'fp64'];
    const counts = operations && (!operations[0].startsWith('int') || data.has(at));
    return {
      doubles,
      ...rest,
      cost: cost * components * (doubles ? 2 : 1),
      operations: counts ? [operations[0], operations[1] * components] : undefined,
    };
  });
}
