// Requests to the agent on a host. Whatever goes wrong with one loses the link, and never fails a case.

import { messageOf } from '../../core/protocol/errors.js';
import { frameOf, frameReader, type Notice, type Reply, type Request, type Requests } from './messages.js';
import { describeFault, type Ssh } from './ssh.js';

/** The agent sends news twice a second during a round. */
const SILENT_SECONDS = 40;

export class Link {
  onNotice: ((notice: Notice) => void) | undefined;
  readonly #ssh: Ssh;
  readonly #lost = new AbortController();
  readonly #waiting = new Map<number, (answer?: unknown) => void>();
  #asked = 0;
  /** Counted in ticks, so that a pause on this side is not the host's silence. */
  #silence = 0;
  #written: Promise<void> = Promise.resolve();

  /** The agent has been started on `ssh`. */
  constructor(ssh: Ssh) {
    this.#ssh = ssh;
    const read = frameReader<Reply>((reply) => this.#take(reply));
    ssh.listen((chunk) => {
      this.#silence = 0;
      try {
        if (!this.lost.aborted) read(chunk);
      } catch (error) {
        this.giveUp(error);
      }
    });
    void ssh.ended.then((said) => this.#lose(describeFault(ssh.host, 'the link was lost', said)));
  }

  /** Its reason is a message for the user. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** Resolves when all that has been asked is on its way. */
  get written(): Promise<void> {
    return this.#written;
  }

  #take(reply: Reply): void {
    if ('error' in reply) this.#lose(describeFault(this.#ssh.host, 'bench cannot go on there', reply.error));
    else if ('id' in reply) {
      this.#waiting.get(reply.id)?.(reply.answer);
      this.#waiting.delete(reply.id);
    } else this.onNotice?.(reply);
  }

  #lose(message: string): void {
    this.#lost.abort(message);
    for (const resolve of this.#waiting.values()) resolve();
    void this.#ssh.close();
  }

  /** For a fault that shows on this side. */
  giveUp(error: unknown): void {
    this.#lose(`${this.#ssh.host}: ${messageOf(error).replace(/\p{Cc}/gu, ' ')}`);
  }

  /** Nothing once the link is lost. */
  ask<K extends keyof Requests>(
    type: K,
    ask: Requests[K]['ask'],
  ): Promise<Requests[K]['answer'] | undefined> {
    if (this.lost.aborted) return Promise.resolve(undefined);
    const id = this.#asked++;
    this.#written = this.#ssh.write(frameOf({ id, type, ask } as Request));
    if (type === 'run') void this.#written.then(() => this.#expectNews(id));
    return new Promise((resolve) => this.#waiting.set(id, resolve as (answer?: unknown) => void));
  }

  #expectNews(id: number): void {
    this.#silence = 0;
    const timer = setInterval(() => {
      if (!this.#waiting.has(id) || this.lost.aborted) clearInterval(timer);
      else if (++this.#silence > SILENT_SECONDS) this.giveUp(`it was silent for ${SILENT_SECONDS} s`);
    }, 1000).unref();
  }
}
