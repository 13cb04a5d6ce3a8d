// The checks that hold a part of a buffer to what the program computed.

import { isFloat } from '../../core/protocol/element.js';
import type { Item } from '../../pipeline/suite/yaml/print-yaml.js';
import type { Part } from './buffers.js';
import { type Tolerance, toleranceOf } from './tolerance.js';

/** Another order of arithmetic moves few values across a tie. Another way of rounding moves half of them. */
const ONE_IN = 20;
/** Spreads neighbouring keys over weights of both signs. */
const WEIGHT = (key: string): string => `(uint(${key} * 2654435761) >> 24) - 128`;

/** A tolerance takes a pass over its data, and a suite is drafted several times. */
const tolerances = new Map<string, Tolerance>();

function toleranceFor({ blank, before, after }: Part): Tolerance {
  const start = blank?.everywhere ? undefined : (blank?.contents ?? before);
  const key = JSON.stringify([start, after]);
  const tolerance = tolerances.get(key) ?? toleranceOf(start, after);
  tolerances.set(key, tolerance);
  return tolerance;
}

/** `from` is where in `actual` the expected components begin, if they are not all of it. */
export function checksOf(actual: string, expected: string, part: Part, from?: number): Item[] {
  const at = (index: string): string =>
    `${actual}[${from ? `${from} + ` : ''}${index}] == ${expected}[${index}]`;
  const each = { check: at('i'), for: from === undefined ? undefined : { i: `count(${expected})` } };
  if (isFloat(part.after.scalar)) return [{ ...each, tolerance: toleranceFor(part) }];
  if (!part.rounded) return [from === undefined ? `${actual} == ${expected}` : each];
  return [
    { ...each, tolerance: { abs: 1 } },
    `sum(k, count(${expected}), if(${at('k')}, 0, 1)) <= ceil_div(count(${expected}), ${ONE_IN})`,
  ];
}

interface Listed {
  actual: string;
  expected: string;
  part: Part;
}

/** Two lists that are appended to together may be in any order, but in the same one. A sum of products shows that. */
export function checkTogether(key: Listed, other: Listed): Item {
  const side = (which: 'actual' | 'expected'): string => {
    const [one, two] = [key, other].map((each) => {
      const width = each.part.after.offsets.length;
      return `${each[which]}[${width > 1 ? `${width} * ` : ''}k]`;
    }) as [string, string];
    const count = `count(${key.expected})${key.part.after.offsets.length > 1 ? ` / ${key.part.after.offsets.length}` : ''}`;
    return `sum(k, ${count}, ${two} * (${isFloat(key.part.after.scalar) ? one : WEIGHT(one)}))`;
  };
  return `${side('actual')} == ${side('expected')}`;
}
