// Turns Oclgrind's many reports into a few faults, each with its place and its cure.

import { formatDiagnostic, type Location } from '../../core/protocol/diagnostic.js';
import { linesOf } from '../../core/protocol/source-text.js';
import { isRace, type Place, type Report } from './oclgrind-log.js';

export interface Fault {
  message: string;
  hint?: string;
  kernel?: string;
  /** One on each line that takes part. Empty where the compiler kept no line. */
  places: Place[];
  /** The first work-items that showed it. */
  items: string[];
}

const KINDS: { heading: RegExp; message: string; hint: string }[] = [
  {
    heading: /^Invalid (read|write) of size (\d+) at (\w+) memory.*/,
    message: 'out-of-bounds $1 of $2 bytes in $3 memory',
    hint: "hold the index to the buffer's length, and the global size to both",
  },
  {
    heading: /^Work-group divergence detected \((.*)\)/,
    message: '$1 divergence',
    hint: 'all work-items of a group must reach it: move it out of any branch or loop that depends on the work-item',
  },
  {
    heading: /^Invalid (write to|read from) (\S+) buffer/,
    message: '$1 a $2 buffer',
    hint: "correct the buffer's `access`",
  },
];

const ON_PURPOSE = '`expect: [race]` declares a race on purpose';
/** Further lines of one fault are only counted. */
const MOST_LINES = 8;

export function lineOf({ file, line }: Place): string {
  return `${file}:${line}`;
}

/** The first place on each line, in the order reported. */
export function placesIn(reports: Report[]): Place[] {
  const places = new Map<string, Place>();
  for (const { place } of reports.flatMap(({ accesses }) => accesses))
    if (place && !places.has(lineOf(place))) places.set(lineOf(place), place);
  return [...places.values()];
}

export function itemsOf({ accesses }: Report): string[] {
  return accesses.flatMap(({ item }) => item ?? []);
}

function isBetweenGroups({ accesses: [a, b] }: Report): boolean {
  return !!a?.group && !!b?.group && a.group !== b.group;
}

function wordingOf(report: Report): Pick<Fault, 'message' | 'hint'> {
  const { heading } = report;
  if (isRace(report)) {
    const space = heading.includes(' local ') ? 'local' : 'global';
    const fence = `\`barrier(CLK_${space.toUpperCase()}_MEM_FENCE)\``;
    return isBetweenGroups(report)
      ? {
          message: 'data race between work-groups',
          hint: `only the end of a kernel orders work-groups: use atomics, give each group its own place, or split the kernel in two; ${ON_PURPOSE}`,
        }
      : {
          message: `data race in ${space} memory`,
          hint: `put ${fence} between the accesses, or use an atomic; ${ON_PURPOSE}`,
        };
  }
  const kind = KINDS.find((each) => each.heading.test(heading));
  if (kind) return { message: heading.replace(kind.heading, kind.message), hint: kind.hint };
  return { message: heading.replace(/ (at )?(address )?0x[\da-f]+/, '') };
}

/** Reports of one kind are one fault if they share a line, directly or through others. */
function gathered(reports: Report[]): Report[][] {
  const parents = new Map<string, string>();
  const rootOf = (key: string): string => (parents.has(key) ? rootOf(parents.get(key) as string) : key);
  const keys = reports.map((report) => {
    const kind = report.heading.replace(/^\S+ (?=data race)|\b(0x[\da-f]+|\d+)\b/g, '');
    const [first = report.kernel, ...others] = placesIn([report]).map(lineOf);
    const key = `${kind} ${first}`;
    for (const root of others.map((line) => rootOf(`${kind} ${line}`)))
      if (root !== rootOf(key)) parents.set(root, rootOf(key));
    return key;
  });
  const roots = keys.map(rootOf);
  return [...new Set(roots)].map((root) => reports.filter((_, at) => roots[at] === root));
}

export function faultsOf(reports: Report[]): Fault[] {
  return gathered(reports).map((alike) => {
    // A barrier would leave the part of a race that is between work-groups.
    const worst = alike.find(isBetweenGroups) ?? (alike[0] as Report);
    // Where an atomic access races with a plain one, the plain one is at fault.
    const atomic = new Set(
      alike.flatMap(({ accesses }) =>
        accesses.flatMap(({ instruction, place }) =>
          place && /@\w*atom/.test(instruction) ? lineOf(place) : [],
        ),
      ),
    );
    const rank = (place: Place): number => Number(atomic.has(lineOf(place)));
    const places = placesIn(alike).sort((a, b) => rank(a) - rank(b) || a.line - b.line);
    return { ...wordingOf(worst), kernel: worst.kernel, places, items: itemsOf(worst) };
  });
}

/** Oclgrind's own excerpts ignore `#line`, so the line is read from the user's file. */
function locate({ file, line, column }: Place): Location {
  const excerpt = linesOf(file)[line - 1] ?? '';
  // A suite's inline code reaches the compiler without its indentation, so there the whole line is marked.
  if (!/\.ya?ml$/i.test(file) && column > 0 && column <= excerpt.length)
    return { file, line, column, length: 1, excerpt };
  return {
    file,
    line,
    column: Math.max(1, excerpt.search(/\S/) + 1),
    length: excerpt.trim().length,
    excerpt,
  };
}

/** `fallback` is the benchmark's place, for a fault that has none. `context` names the case. */
export function formatFault(
  { message, hint, kernel, places: [place, ...others], items }: Fault,
  fallback: Location,
  context?: string,
): string {
  const more = others.length > MOST_LINES ? ` and ${others.length - MOST_LINES} more lines` : '';
  const details = [
    ...(others.length > 0 ? [`with ${others.slice(0, MOST_LINES).map(lineOf).join(' ')}${more}`] : []),
    ...(kernel ? [`in \`${kernel}\``] : []),
    ...(items.length > 0 ? [`first by work-item${items.length > 1 ? 's' : ''} ${items.join(' and ')}`] : []),
  ];
  return formatDiagnostic({
    message: [message, ...details].join(', '),
    at: place ? locate(place) : fallback,
    context,
    hint,
  });
}
