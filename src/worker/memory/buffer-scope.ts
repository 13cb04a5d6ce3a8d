// Lets a fill or a check read a case's buffers.

import { bufferValue } from '../../core/expression/buffer.js';
import { type BufferValue, type PagedContents, Scope } from '../../core/expression/scope.js';
import { parse } from '../../core/expression/syntax/parse.js';
import { definitionsIn, namesIn } from '../../core/expression/syntax/tree.js';
import { typeName } from '../../core/protocol/element.js';
import { type Expression, spell } from '../../core/protocol/expression.js';
import { type Job, shapeOf } from '../../core/protocol/job.js';
import { fullName } from '../../core/protocol/struct.js';
import type { DeviceFacts } from '../../core/stored/device.js';
import { derivedContents } from './derived.js';

/** Gives the contents that an expression sees for a buffer. */
export type View = (buffer: Pick<BufferValue, 'name' | 'old' | 'field'>) => PagedContents;

/** The names of one fill or check. Each buffer is opened when the expression first reads it. */
export class BufferScope {
  readonly scope: Scope;
  readonly #opened = new Map<string, PagedContents>();

  constructor(
    { constants, structs = [], buffers }: Pick<Job, 'constants' | 'structs' | 'buffers'>,
    device: DeviceFacts,
    view: View,
  ) {
    const contents = (buffer: BufferValue): PagedContents => {
      const key = `${buffer.old} ${fullName(buffer)} ${buffer.derived}`;
      const source = this.#opened.get(key) ?? derivedContents(view(buffer), buffer);
      this.#opened.set(key, source);
      return source;
    };
    const names = structs.map(typeName);
    const table = { names, get: (name: string) => structs[names.indexOf(name)] };
    this.scope = new Scope({ device, contents, structs: table }).defineValues(constants);
    for (const plan of buffers) this.scope.define(plan.name, bufferValue(plan));
  }

  /** Drops the pages that were read, since the buffers may have changed. */
  forget(): void {
    for (const source of this.#opened.values()) source.forget?.();
  }
}

/**
 * A text that is equal where expressions mean the same in two cases, given equal contents of their buffers:
 * their own texts, and what each name in them stands for.
 */
export function meaningOf(
  expressions: Expression[],
  { constants, structs, buffers }: Pick<Job, 'constants' | 'structs' | 'buffers'>,
): string {
  const names = new Set(expressions.flatMap((expression) => namesIn(parse(expression))));
  return JSON.stringify([
    expressions.map((expression) => [
      expression.text,
      expression.lets?.map(([name, value]) => [name, value.text]),
      ...definitionsIn(parse(expression)),
    ]),
    structs?.map(({ struct }) => [struct?.name, struct?.size]),
    constants.filter(([name]) => names.has(name)).map(([name, value]) => [name, typeof value, spell(value)]),
    buffers.filter(({ name }) => names.has(name)).map((plan) => [plan.name, plan.type, shapeOf(plan)]),
  ]);
}
