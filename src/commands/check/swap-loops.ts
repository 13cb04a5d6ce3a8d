// A compare-and-swap starts from a plain read. That is no race, since the swap fails if the value is stale.

import { type Job, programsOf } from '../../core/protocol/job.js';
import { textOf } from '../../core/protocol/source-text.js';
import { edited } from './edited.js';
import type { Place, Report } from './oclgrind-log.js';
import { BRACKETS, codeOf, offsetOf } from './source-text.js';

const SWAP = /cmpxchg|compare_exchange/;
/** The variable that a statement assigns to, as a whole or in a member. */
const ASSIGNED = /(?<![\w.>*])(\w+)(?:\.\w+)*\s*=(?!=)/g;
/** A swap, and its arguments if they are complete. */
const CALL = new RegExp(`(?:${SWAP.source})\\w*\\s*(${BRACKETS})?`);
const END_OF_FUNCTION = /\n\}|kernel\s+void/;
/** Such as `*p`, `*(global int *)(a + i)` or `rows[i].total`. */
const READ = new RegExp(`^(?:\\*\\s*(?:${BRACKETS}\\s*)*&?\\w*|\\w+)(?:${BRACKETS}|(?:\\.|->)\\w+)*`);
/** The compiler places the read of a member at the member's name. This is what stands ahead of it. */
const OWNER = new RegExp(`(?:\\w+(?:${BRACKETS})*(?:\\.|->))*$`);

/** `BENCH_READ` reads 4 or 8 bytes of any type by swapping zero for zero. */
const ATOMIC_READ = `${['global', 'local']
  .flatMap((space) => [
    `__attribute__((overloadable)) volatile ${space} uint *bench_word(const volatile ${space} void *bench_at, uint bench_kind) { return (volatile ${space} uint *)bench_at; }`,
    `__attribute__((overloadable)) volatile ${space} ulong *bench_word(const volatile ${space} void *bench_at, ulong bench_kind) { return (volatile ${space} ulong *)bench_at; }`,
  ])
  .join('\n')}
#define BENCH_ZERO(x) __builtin_choose_expr(sizeof(x) == 8, 0UL, 0U)
#define BENCH_READ(x) __builtin_astype(atom_cmpxchg(bench_word(&(x), BENCH_ZERO(x)), BENCH_ZERO(x), BENCH_ZERO(x)), __typeof__((x) + 0))
`;

function assignedIn(statement: string): string[] {
  return Array.from(statement.matchAll(ASSIGNED), ([, name = '']) => name);
}

/** Whether the value that is read here reaches a compare-and-swap, in its own statement or through variables. */
function reachesSwap(text: string, offset: number): boolean {
  const code = codeOf(text);
  const begun = code.slice(code.lastIndexOf(';', offset) + 1, offset);
  const [body = ''] = code.slice(offset).split(END_OF_FUNCTION, 1);
  const [rest = '', ...later] = body.split(';');
  if (SWAP.test(rest)) return true;
  const holders = new Set(assignedIn(begun).slice(-1));
  const usesIt = (part: string): boolean => part.match(/\w+/g)?.some((word) => holders.has(word)) ?? false;
  // It may be an argument, or the body of a loop whose condition is the swap.
  const call = CALL.exec(begun);
  if (call && (!call[1] || usesIt(call[1]))) return true;
  for (const statement of later) {
    if (SWAP.test(statement)) return usesIt(statement);
    if (usesIt(statement)) for (const name of assignedIn(statement)) holders.add(name);
  }
  return false;
}

/** Gives a function that finds, in a race, the read that a compare-and-swap starts from. */
export function firstReadsOf(job: Job): (race: Report) => Place | undefined {
  const known = new Map<string, boolean>();
  const feedsSwap = (place: Place): boolean => {
    const key = JSON.stringify(place);
    if (!known.has(key)) {
      const inSource = programsOf(job).find(({ source }) => offsetOf(place, source) !== undefined);
      const text = inSource?.source ?? textOf(place.file);
      known.set(key, reachesSwap(text, offsetOf(place, text, place.file) ?? text.length));
    }
    return known.get(key) as boolean;
  };
  return ({ accesses }) => {
    const swap = accesses.find(({ instruction }) => SWAP.test(instruction));
    const read = accesses.find(({ instruction }) => / = load /.test(instruction))?.place;
    // All that a macro expands to has one place.
    const inOneMacro = JSON.stringify(read) === JSON.stringify(swap?.place);
    return swap && read && (inOneMacro || feedsSwap(read)) ? read : undefined;
  };
}

/** Makes these reads atomic. That is beyond it in a header or a macro, and the result may then not build. */
export function withAtomicReads(job: Job, reads: Place[]): Job {
  return edited(job, ({ program }) => {
    const offsets = new Set(reads.flatMap((place) => offsetOf(place, program.source) ?? []));
    let { source } = program;
    for (const offset of [...offsets].sort((a, b) => b - a)) {
      const row = source.slice(source.lastIndexOf('\n', offset) + 1, offset);
      const start = offset - (OWNER.exec(row)?.[0].length ?? 0);
      source = source.slice(0, start) + source.slice(start).replace(READ, 'BENCH_READ($&)');
    }
    return { source: offsets.size > 0 && !source.startsWith(ATOMIC_READ) ? ATOMIC_READ + source : source };
  });
}
