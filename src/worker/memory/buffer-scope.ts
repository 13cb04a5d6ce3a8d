// Lets a fill or a check read a case's buffers.

import { bufferValue } from '../../expression/buffer.js';
import { namesIn } from '../../expression/checks/claims.js';
import { type BufferValue, type PagedContents, Scope } from '../../expression/scope.js';
import { parse } from '../../expression/syntax/parse.js';
import { type Expression, spell } from '../../protocol/expression.js';
import { type Job, shapeOf } from '../../protocol/job.js';
import type { DeviceFacts } from '../../stored/device.js';

/** Gives the contents that an expression sees for a buffer. */
export type View = (buffer: Pick<BufferValue, 'name' | 'old'>) => PagedContents;

/** The names of one fill or check. Each buffer is opened when the expression first reads it. */
export class BufferScope {
  readonly scope: Scope;
  readonly #opened = new Map<string, PagedContents>();

  constructor({ constants, buffers }: Pick<Job, 'constants' | 'buffers'>, device: DeviceFacts, view: View) {
    const contents = (buffer: BufferValue): PagedContents => {
      const key = `${buffer.old} ${buffer.name}`;
      const source = this.#opened.get(key) ?? view(buffer);
      this.#opened.set(key, source);
      return source;
    };
    this.scope = new Scope({ device, contents }).defineValues(constants);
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
export function meaningOf(expressions: Expression[], { constants, buffers }: Job): string {
  const names = new Set(expressions.flatMap((expression) => namesIn(parse(expression))));
  return JSON.stringify([
    expressions.map(({ text }) => text),
    constants.filter(([name]) => names.has(name)).map(([name, value]) => [name, typeof value, spell(value)]),
    buffers.filter(({ name }) => names.has(name)).map((plan) => [plan.name, plan.type, shapeOf(plan)]),
  ]);
}
