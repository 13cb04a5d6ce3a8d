// A Slurm cluster of its own: two one-core nodes on loopback, each in a partition of its own and both in `all`.

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../support/bench.js';
import { until } from '../support/running.js';

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function configuration(folder: string, [controller, ...nodes]: number[]) {
  const { username } = userInfo();
  return `
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=${controller}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${username}
SlurmdUser=${username}
AuthInfo=socket=${folder}/munge.socket
StateSaveLocation=${folder}/state
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/%n.pid
SlurmdSpoolDir=${folder}/spool-%n
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
${nodes.map((port, at) => `NodeName=n${at + 1} NodeHostname=localhost NodeAddr=127.0.0.1 Port=${port} CPUs=1 Features=f${at + 1}`).join('\n')}
PartitionName=all Nodes=n1,n2 Default=YES
PartitionName=one Nodes=n1
PartitionName=two Nodes=n2
`;
}

export class Cluster {
  readonly #folder = mkdtempSync(join(tmpdir(), 'bench-slurm-'));
  readonly #daemons: ChildProcess[] = [];
  readonly env = { SLURM_CONF: join(this.#folder, 'slurm.conf'), PATH: `${process.env.PATH}:/usr/sbin` };

  call(command: string, ...args: string[]) {
    return execFileSync(command, args, { env: this.env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  #daemon(command: string, ...args: string[]) {
    const env = { ...this.env, LD_PRELOAD: join(this.#folder, 'localhost.so') };
    this.#daemons.unshift(spawn(command, args, { env, stdio: 'ignore' }));
  }

  #requireDaemons() {
    const dead = this.#daemons.find(({ exitCode }) => exitCode !== null);
    if (!dead) return;
    const logs = ['slurmctld.log', 'n1.log'].map((name) => join(this.#folder, name)).filter(existsSync);
    throw new Error(
      [`${dead.spawnargs.join(' ')} ended`, ...logs.map((log) => readFileSync(log))].join('\n'),
    );
  }

  async start() {
    const at = (name: string) => join(this.#folder, name);
    chmodSync(this.#folder, 0o755);
    this.call('cc', '-shared', '-fPIC', '-o', at('localhost.so'), join(ROOT, 'test/integration/localhost.c'));
    writeFileSync(at('munge.key'), randomBytes(128), { mode: 0o600 });
    writeFileSync(this.env.SLURM_CONF, configuration(this.#folder, await freePorts(3)));
    const files = { socket: 'socket', 'key-file': 'key', 'pid-file': 'pid', 'seed-file': 'seed' };
    this.#daemon(
      'munged',
      '--foreground',
      ...Object.entries(files).map(([flag, end]) => `--${flag}=${at(`munge.${end}`)}`),
    );
    await until(() => this.#requireDaemons() ?? existsSync(at('munge.socket')));
    this.#daemon('slurmctld', '-D');
    for (const node of ['n1', 'n2']) this.#daemon('slurmd', '-D', '-N', node);
    await until(
      () => this.#requireDaemons() ?? this.call('sinfo', '-h', '-p', 'all', '-o', '%D %t') === '2 idle',
    );
  }

  /** The tasks that run or wait, as `12_3`. */
  queue() {
    return this.call('squeue', '-h', '-r', '-o', '%i').split('\n').filter(Boolean);
  }

  async clear() {
    this.call('scancel', `--user=${userInfo().username}`);
    await until(() => this.queue().length === 0);
  }

  async stop() {
    for (const daemon of this.#daemons) {
      if (daemon.kill('SIGTERM')) await once(daemon, 'exit');
    }
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
