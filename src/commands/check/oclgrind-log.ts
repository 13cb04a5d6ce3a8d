// Reads Oclgrind's log, which has a report for each work-item that does something wrong.

import type { Location } from '../../core/protocol/diagnostic.js';

export type Place = Pick<Location, 'file' | 'line' | 'column'>;

export interface Access {
  /** In LLVM's language. */
  instruction: string;
  /** Absent where the compiler kept no line. */
  place?: Place;
  /** Absent where a whole work-group acts, as in an asynchronous copy. */
  item?: string;
  group?: string;
}

export interface Report {
  heading: string;
  kernel: string;
  /** A race has two. */
  accesses: Access[];
}

const ENTITY = /^\t(?:Entity|First entity|Second entity):\s+(?:Global(\S+) Local\S+ Group(\S+))?.*\n/m;
const PLACE = /^\t(.*)\n\tAt line (\d+) \(column (\d+)\) of (.*):$/m;

function accessOf([item, group, text = '']: (string | undefined)[]): Access {
  const [, instruction = '', line = 0, column, file = ''] = PLACE.exec(text) ?? [];
  const place = Number(line) > 0 ? { file, line: Number(line), column: Number(column) } : undefined;
  return { instruction, place, item, group };
}

export function fatalIn(log: string): string | undefined {
  return /^OCLGRIND FATAL ERROR.*\n(.*)/m.exec(log)?.[1];
}

export function reportsIn(log: string): Report[] {
  return log.split(/\n\n(?=\S)/).flatMap((text): Report[] => {
    const kernel = /^\tKernel:\s+(\S+)/m.exec(text)?.[1];
    if (!kernel || fatalIn(text)) return [];
    // After the text ahead of the first entity, each one gives its item, its group and its text.
    const [, ...parts] = text.split(ENTITY);
    const entities = parts.length > 0 ? [parts.slice(0, 3), parts.slice(3)] : [[undefined, undefined, text]];
    const [heading = ''] = text.trim().split('\n', 1);
    return [{ heading, kernel, accesses: entities.filter(({ length }) => length > 0).map(accessOf) }];
  });
}

export function isRace({ heading }: Report): boolean {
  return heading.includes(' data race ');
}
