// A YAML document as plain nodes that know their place, with aliases and merge keys resolved.

import type { Location } from '../../../core/protocol/diagnostic.js';

export interface ScalarNode {
  kind: 'scalar';
  at: Location;
  /** As the file spells it. */
  text: string;
  quoted: boolean;
}

export interface Entry {
  name: string;
  key: Location;
  value: Tree;
}

export interface MapNode {
  kind: 'map';
  at: Location;
  entries: Map<string, Entry>;
}

export interface ListNode {
  kind: 'list';
  at: Location;
  items: Tree[];
}

/** `broken` replaces a node whose fault has already been reported. */
export type Tree = ScalarNode | MapNode | ListNode | { kind: 'null' | 'broken'; at: Location };

// The schema check reports every wrong shape, so the functions below only have to tolerate one.

/** Undefined for a key that is absent or null. */
export function field(node: Tree | undefined, name: string): Tree | undefined {
  const value = node?.kind === 'map' ? node.entries.get(name)?.value : undefined;
  return value?.kind === 'null' ? undefined : value;
}

/** Whether a map has this key, even with no value. */
export function hasKey(node: Tree, name: string): boolean {
  return node.kind === 'map' && node.entries.has(name);
}

export function entriesOf(node: Tree | undefined): Entry[] {
  return node?.kind === 'map' ? [...node.entries.values()] : [];
}

/** A list's items, or the one value that stands in place of a list. */
export function itemsOf(node: Tree | undefined): Tree[] {
  if (!node) return [];
  return node.kind === 'list' ? node.items : [node];
}

export function textOf(node: Tree | undefined): string | undefined {
  return node?.kind === 'scalar' ? node.text : undefined;
}
