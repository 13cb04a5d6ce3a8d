// Turns Oclgrind's reports, one for each work-item, into faults, one for each line of source.

import { readFileSync, statSync } from 'node:fs';
import { formatDiagnostic, type Location } from '../../core/protocol/diagnostic.js';

type Place = Pick<Location, 'file' | 'line' | 'column'>;

export interface Fault {
  message: string;
  hint?: string;
  kernel?: string;
  /** The access, and for a race the other one too. Empty where the compiler kept no line. */
  places: Place[];
  /** The first work-items that showed it. */
  items: string[];
  count: number;
}

const KINDS: { heading: RegExp; message: string; hint: string }[] = [
  {
    heading: /^Invalid (read|write) of size (\d+) at (\w+) memory.*/,
    message: 'out-of-bounds $1 of $2 bytes in $3 memory',
    hint: "hold the index to the buffer's length, and the global size to both",
  },
  {
    heading: /^(?:Read|Write)-write data race at (\w+) memory.*/,
    message: 'data race in $1 memory',
    hint: 'put a barrier between the accesses, or use an atomic; `expect: [race]` declares a race on purpose',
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

function faultOf(report: string): Fault {
  const [heading = ''] = report.split('\n', 1);
  const kind = KINDS.find((each) => each.heading.test(heading));
  const places = Array.from(
    report.matchAll(/^\tAt line (\d+) \(column (\d+)\) of (.*):$/gm),
    ([, line, column, file = '']) => ({
      file,
      line: Number(line),
      column: Number(column),
    }),
  );
  return {
    message: kind
      ? heading.replace(kind.heading, kind.message)
      : heading.replace(/ (at )?(address )?0x[\da-f]+/, ''),
    hint: kind?.hint,
    kernel: /^\tKernel:\s+(\S+)/m.exec(report)?.[1],
    places: places.filter(({ line }) => line > 0).sort((a, b) => a.line - b.line || a.column - b.column),
    items: Array.from(report.matchAll(/ntity:\s+Global(\(.*?\))/g), ([, item = '']) => item),
    count: 1,
  };
}

export function fatalIn(log: string): string | undefined {
  return /^OCLGRIND FATAL ERROR.*\n(.*)/m.exec(log)?.[1];
}

export function faultsIn(log: string): Fault[] {
  const faults = new Map<string, Fault>();
  for (const report of log.split(/\n\n(?=\S)/)) {
    if (fatalIn(report) || !/^\tKernel:/m.test(report)) continue;
    const fault = faultOf(report.trim());
    const key = JSON.stringify([fault.message, fault.kernel, fault.places]);
    const known = faults.get(key);
    if (known) known.count++;
    else faults.set(key, fault);
  }
  return [...faults.values()];
}

/** Oclgrind's own excerpts ignore `#line`, so the line is read from the user's file. */
function locate({ file, line, column }: Place): Location {
  const text = statSync(file, { throwIfNoEntry: false })?.isFile()
    ? new TextDecoder().decode(readFileSync(file))
    : '';
  const excerpt = text.split(/\r\n?|\n/)[line - 1] ?? '';
  // A suite's inline code reaches the compiler without its indentation, so there the whole line is marked.
  if (!/\.ya?ml$/i.test(file) && column > 0) return { file, line, column, length: 1, excerpt };
  return {
    file,
    line,
    column: Math.max(1, excerpt.search(/\S/) + 1),
    length: excerpt.trim().length,
    excerpt,
  };
}

/** `fallback` is the benchmark's place, for a fault that has none. */
export function formatFault(
  { message, hint, kernel, places, items, count }: Fault,
  fallback: Location,
): string {
  const [place, other] = places;
  const elsewhere = other && (other.line !== place?.line || other.file !== place.file);
  const details = [
    ...(elsewhere ? [`with ${other.file}:${other.line}`] : []),
    `in \`${kernel}\``,
    ...(items.length > 0 ? [`first by work-item${items.length > 1 ? 's' : ''} ${items.join(' and ')}`] : []),
    ...(count > 1 ? [`${count} times`] : []),
  ];
  return formatDiagnostic({
    message: [message, ...details].join(', '),
    at: place ? locate(place) : fallback,
    hint,
  });
}
