import type { Argument } from '../arguments.js';
import type { Location } from '../diagnostic.js';
import type { Value } from '../expression.js';
import type { Effects, StepBase } from './effects.js';

export interface ProgramPlan {
  /** Equal for programs that build alike. */
  key: string;
  source: string;
  /** Of the source and its headers, without the defines. */
  textHash?: string;
  options: string;
  /** The folder to build from, where that is not the command's own. */
  workingFolder?: string;
  /** A built program, which stands in place of the source. */
  binary?: { file: string; bytes: Uint8Array };
  /** The PTX target, where it is not the driver's own choice. */
  target?: string;
  /** Set for the framework's own programs, whose registers and warnings nobody asks for. */
  internal?: boolean;
}

export interface Launch extends StepBase {
  kind: 'launch';
  program: ProgramPlan;
  kernel: string;
  /** Absent where the kernel's parameters take the values of their names. */
  args?: Argument[];
  /** Where `args` is absent, what some parameters take in place of the values of their names. */
  named?: { name: string; at: Location; argument: Argument }[];
  /** The enclosing loops' values. */
  indices: [string, Value][];
  global: number[];
  local?: number[];
  offset?: number[];
}

export function effects(launch: Launch): Effects {
  const buffers = launch.args?.filter((argument) => argument.kind === 'buffer') ?? [];
  return {
    inputs: buffers.filter(({ readOnly }) => readOnly).map(({ name }) => name),
    writes: buffers.filter(({ readOnly }) => !readOnly).map(({ name }) => name),
    replaces: [],
    open: !launch.args,
    launches: [launch],
  };
}

/** Why a launch's work-groups do not tile its range, if they do not. */
export function unevenGroups({ global, local }: Pick<Launch, 'global' | 'local'>): string | undefined {
  if (!local || global.every((size, dimension) => size % (local[dimension] ?? 1) === 0)) return undefined;
  return `the local size ${local.join('×')} does not divide the global size ${global.join('×')}`;
}

/** From OpenCL C 2.0 on, the last work-group may be a smaller one. Whether a device allows it shows at the launch. */
export function mayBeUneven({ program: { options, binary } }: Launch): boolean {
  return binary !== undefined || /-cl-std=CL(?:[2-9]|C\+\+)/i.test(options);
}

/** Drivers choose groups of about this many items. */
const USUAL_GROUP = 256;

/** Stands in for a driver's choice: in each dimension, the largest divisor that there is still room for. */
export function likelyGroup(global: number[]): number[] {
  let room = USUAL_GROUP;
  return global.map((size) => {
    let divisor = Math.min(size, room);
    while (size % divisor !== 0) divisor--;
    room = Math.floor(room / divisor);
    return divisor;
  });
}
