// Asks the driver's preprocessor which defines have a value that never reaches the code. Binaries cannot tell:
// Intel's and PoCL's differ wherever the texts of two sources do.
//
// Each value goes into a macro of its own, for which the define then stands. Clang names every macro that was never
// expanded. The build is made to fail, so it stops early and no driver answers from its cache. It must get as far as the
// parser, since only that expands the argument of `#pragma unroll`.

import { keep, recall } from '../../core/cache/user-cache.js';
import type { ProgramPlan } from '../../core/protocol/steps/launch.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import type { Context } from '../opencl/context.js';
import { OpenCLError } from '../opencl/errors.js';
import { Program } from '../opencl/program.js';
import { silently } from '../opencl/silence.js';

type Text = Pick<ProgramPlan, 'source' | 'options'>;

const KIND = 'unused-values';

/** The defines that the planner puts ahead of a source, after the line with its hash. */
const IN_SOURCE = /(^\/\/ .*\n)?#line \d+ ".*"\n#define (\w+)((?:.*\\\n)*.*)\n\n/gy;
export const IN_OPTIONS = /(?<=^|\s)-D\s*(\w+)=([^\s"'\\]*)(?=\s|$)/g;
const SILENCES_WARNINGS = /(?<=^|\s)-w(?=\s|$)/g;

const HOLDER = 'bench_value_';
const UNUSED = new RegExp(`${HOLDER}\\d+(?=:1:.*macro is not used)`, 'g');

function holding(holder: string, definition: string): string {
  return `#line 1 "${holder}"\n#define ${definition}\n`;
}

/** The program with a holder for each value, but with no value for the holders in `emptied`. */
function withHolders({ source, options }: Text, emptied: string[] = []): Text & { holders: number } {
  let [holders, ahead] = [0, ''];
  const next = (value: string): [string, string] => {
    const holder = `${HOLDER}${holders++}`;
    return [holder, emptied.includes(holder) ? '' : value];
  };
  const flags = options.replace(IN_OPTIONS, (_, name: string, text: string) => {
    const [holder, value] = next(text);
    ahead += holding(holder, `${holder} ${value}`);
    return `-D${name}=${holder}`;
  });
  const body = source.replace(IN_SOURCE, (_, hash = '', name: string, text: string) => {
    const [holder, value] = next(text);
    // A macro with parameters holds its own value, since its name may also stand alone as something else.
    if (text.startsWith('(')) return hash + holding(holder, name + value);
    return `${hash}#define ${name} ${holder}\n${holding(holder, holder + value)}`;
  });
  return { source: ahead + body, options: flags, holders };
}

function askCompiler({ source, options, holders }: Text & { holders: number }, context: Context): string[] {
  // PoCL reports on each of two passes, and a value may be used in only one. A macro that nothing uses counts them.
  const spare = `${HOLDER}${holders}`;
  const program = Program.fromSource(
    context,
    `#pragma clang diagnostic warning "-Wunused-macros"\n${holding(spare, spare)}${source}\nconstant int bench_end = bench_undeclared;\n`,
  );
  try {
    silently(() => program.build(options.replace(SILENCES_WARNINGS, '')));
    return [];
  } catch (error) {
    if (!(error instanceof OpenCLError)) throw error;
    const named: string[] = program.log().match(UNUSED) ?? [];
    const reports = (holder: string): number => named.filter((each) => each === holder).length;
    return named.filter((holder) => reports(holder) === reports(spare));
  } finally {
    program.release();
  }
}

/** A text of the program that has only those values of its defines that the code uses. */
export function withoutUnusedValues(plan: ProgramPlan, context: Context, device: DeviceFacts): Text {
  const asked = withHolders(plan);
  if (asked.holders === 0) return plan;
  const key = [device.name, device.driver, plan.options, plan.source];
  // The source holds a hash of its headers, but not of one that a macro names.
  const kept = /#\s*include\s+\w/.test(plan.source) ? undefined : recall<string[]>(KIND, key);
  const unused = kept ?? askCompiler(asked, context);
  if (!kept) keep(KIND, key, unused);
  return withHolders(plan, unused);
}
