// One connection through the user's own `ssh`, to a shell that takes commands on its input.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { NoDeviceError } from '../../core/protocol/errors.js';

/** Ends each answer of the shell. What comes before the first is the login script's. */
const MARK = 'opencl-bench-9f4c1e7a';
/** ssh gives a silent machine up after three such intervals. The others undo settings that are meant for logins. */
const OPTIONS = ['ServerAliveInterval=10', 'ClearAllForwardings=yes', 'RemoteCommand=none'];
/** How long the other side has to end by itself. */
const PATIENCE_MS = 5000;
/** A shared connection's master may keep ssh's pipes open, so their last words are waited for only this long. */
const LAST_WORDS_MS = 200;
const MOST_KEPT = 4096;

/** What ssh or the host may say, with the cause and the cure. */
const CAUSES: [said: RegExp, cause: string, hint: string][] = [
  [/spawn ssh ENOENT/, '`ssh` is not installed on this machine', "install OpenSSH's client"],
  [/Could not resolve hostname/, 'ssh knows no such host', 'check the name, or add it to ~/.ssh/config'],
  [/Host key verification failed/, 'ssh does not trust its host key', 'log in once with `ssh`, and check it'],
  [/Permission denied \(|authentication failures/, 'it refused the login', 'add your key with `ssh-copy-id`'],
  [
    /No space left|ENOSPC|quota exceeded|EDQUOT/i,
    'its disk is full',
    'make room there, or set XDG_CACHE_HOME there to a folder on another disk',
  ],
];

/** Text from another machine, without what a terminal would act on. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, '').trim();
}

/** A message on a host. `usual` is the cause unless what was `said` shows another. */
export function describeFault(host: string, usual: string, said: string): string {
  const [, cause = usual, hint] = CAUSES.find(([pattern]) => pattern.test(said)) ?? [];
  const lines = plain(said).split('\n').filter(Boolean).slice(-12);
  return [`${host}: ${cause}`, ...lines, ...(hint ? [`hint: ${hint}`] : [])].join('\n  ');
}

export class Ssh {
  readonly host: string;
  /** Resolves when the connection has ended, with the last that either side said. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcessWithoutNullStreams;
  #output = '';
  #errors = '';
  #wake: (() => void) | undefined;
  #over = false;

  constructor(host: string) {
    this.host = host;
    // The command means the same in every login shell, and holds nothing of the user's.
    const words = ['-T', ...OPTIONS.flatMap((option) => ['-o', option]), '--', host, `echo ${MARK}; exec sh`];
    const child = spawn('ssh', words);
    this.#child = child;
    const kill = (): void => void child.kill();
    process.on('exit', kill);
    child.stdin.on('error', () => {});
    child.stdout.on('data', (chunk: Buffer) => {
      this.#output += chunk;
      this.#wake?.();
    });
    child.stderr.on('data', (chunk: Buffer) => {
      this.#errors = (this.#errors + chunk).slice(-MOST_KEPT);
    });
    const closed = new Promise((resolve) => child.on('close', resolve));
    this.ended = once(child, 'exit')
      .then(
        () => Promise.race([closed, sleep(LAST_WORDS_MS, undefined, { ref: false })]),
        (error: Error) => (this.#errors += error.message),
      )
      .then(() => {
        process.off('exit', kill);
        for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
        this.#over = true;
        this.#wake?.();
        return `${this.#output}\n${this.#errors}`;
      });
  }

  async #answer(failure: string): Promise<string> {
    while (!this.#output.includes(`${MARK}\n`)) {
      if (this.#over) throw new NoDeviceError(describeFault(this.host, failure, await this.ended));
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
    const [answer = ''] = this.#output.split(MARK);
    // Greetings and warnings so far are not the cause of a later fault.
    [this.#output, this.#errors] = ['', ''];
    return answer.trim();
  }

  #send(line: string): Promise<string> {
    this.#child.stdin.write(`${line}\n`);
    return this.#answer('bench cannot be set up there');
  }

  /** Gives what the login script printed. One that asks a question gets no answer, and `onStall` is told. */
  login(onStall?: (message: string) => void): Promise<string> {
    const stalled = (): unknown =>
      this.#output &&
      onStall?.(
        describeFault(
          this.host,
          'its login script has not ended, and may be waiting for an answer',
          this.#output,
        ),
      );
    const timer = setTimeout(stalled, PATIENCE_MS);
    return this.#answer('ssh cannot start a shell there').finally(() => clearTimeout(timer));
  }

  /** Gives what the commands print. A failure of the last one ends the connection. */
  shell(commands: string): Promise<string> {
    return this.#send(`{ ${commands}\n} </dev/null || exit; echo ${MARK}`);
  }

  /** `path` is a word of the shell. The bytes follow only once the shell has read its line, or it would read them too. */
  async upload(bytes: Uint8Array, path: string): Promise<void> {
    await this.handOver(`head -c ${bytes.length} >${path} || exit; echo ${MARK}`);
    await this.write(bytes);
    await this.#answer('bench cannot be copied there');
  }

  /** Resolves as the command starts, which then has the shell's input. */
  async handOver(command: string): Promise<void> {
    await this.#send(`echo ${MARK}; ${command}`);
  }

  /** Gives all further output to `listener`. */
  listen(listener: (chunk: Buffer) => void): void {
    this.#child.stdout.removeAllListeners('data').on('data', listener);
  }

  /** Resolves when there is room for more. */
  write(bytes: Uint8Array): Promise<void> {
    return new Promise((resolve) => this.#child.stdin.write(bytes, () => resolve()));
  }

  /** The end of its input ends whatever runs there. */
  async close(): Promise<void> {
    this.#child.stdin.end();
    const timer = setTimeout(() => this.#child.kill(), PATIENCE_MS);
    await this.ended;
    clearTimeout(timer);
  }
}
