// Starts the agent on a host, after copying there whatever it lacks. All paths are variables of the host's shell.

import { readFile } from 'node:fs/promises';
import { machine, type } from 'node:os';
import { serialize } from 'node:v8';
import { NoDeviceError } from '../../core/protocol/errors.js';
import { NARROW_ARCHITECTURES } from '../../pipeline/devices/discover.js';
import { AGENT, oldestNode, programFor, UNPACK } from './program.js';
import { plain, type Ssh } from './ssh.js';

/** Whatever is copied goes into `$part` first, so that a lost link leaves nothing half written. */
const PREPARE = `root=\${XDG_CACHE_HOME:-$HOME/.cache}/opencl-bench/on part=$root/part-$$
trap 'rm -rf "$part"' EXIT; trap exit HUP PIPE TERM
(umask 077; mkdir -p "$root") && uname -sm`;

/** Any release of Node can run this. The last word is the version of the format that messages are in. */
const DESCRIBE = `"$node" -p '[process.versions.node, process.platform, process.arch, require("v8").serialize(0)[1]].join(" ")' 2>&1 || :`;

/** Either the platform and processor of a Node that will do, or what is wrong with it. */
type Tried = { kind: string; fault?: undefined } | { kind?: undefined; fault: string };

/** Sets `$node` to this word of the shell. */
async function tryNode(ssh: Ssh, word: string): Promise<Tried> {
  const said = await ssh.shell(`node=${word}; if command -v "$node" >/dev/null; then ${DESCRIBE}; fi`);
  const [, version, platform, arch = '', format] = /^([\d.]+) (\w+) (\w+) (\d+)$/m.exec(said) ?? [];
  if (!version) return { fault: said ? `does not start (${plain(said).split('\n')[0]})` : 'is missing' };
  if (NARROW_ARCHITECTURES.includes(arch)) return { fault: 'is a 32-bit one' };
  if (version.localeCompare(oldestNode(), 'en', { numeric: true }) < 0)
    return { fault: `is ${version}, which is older than ${oldestNode()}` };
  if (Number(format) !== serialize(0)[1])
    return { fault: `is ${version}, which cannot exchange messages with ${process.versions.node}` };
  return { kind: `${platform}-${arch}` };
}

/** The host's own Node, or else a copy of this one. `system` is what `uname -sm` says there. */
async function findNode(ssh: Ssh, system: string): Promise<string> {
  const own = await tryNode(ssh, 'node');
  if (own.kind) return own.kind;
  let ours = `is for ${type()} ${machine()}`;
  if (system === `${type()} ${machine()}`) {
    const copy = `"$root/node-${process.version}-${process.arch}"`;
    let brought = await tryNode(ssh, copy);
    if (brought.fault === 'is missing') {
      await ssh.upload(await readFile(process.execPath), '"$part"');
      await ssh.shell('chmod +x "$part" && mv "$part" "$node"');
      brought = await tryNode(ssh, copy);
    }
    if (brought.kind) return brought.kind;
    await ssh.shell('rm "$node"');
    ours = `${brought.fault} there`;
  }
  const wanted = `the 64-bit Node ${Number.parseInt(process.versions.node, 10)} for ${plain(system)}`;
  throw new NoDeviceError(
    `${ssh.host}: its Node ${own.fault}, and this machine's ${ours}\n  hint: install ${wanted} there, from nodejs.org or its packages, so that \`ssh ${ssh.host} node --version\` finds it`,
  );
}

export async function startAgent(ssh: Ssh): Promise<void> {
  const program = programFor(ssh.host, await findNode(ssh, await ssh.shell(PREPARE)));
  const lacking = await ssh.shell(`program=$root/program-${program.digest}; [ -d "$program" ] || echo yes`);
  if (lacking) {
    const archive = await program.pack();
    await ssh.shell('rm -rf "$part" && mkdir "$part"');
    await ssh.upload(archive, '"$part/archive"');
    await ssh.shell(`"$node" -e '${UNPACK}' "$part" "$program" && rm -rf "$part"`);
  }
  await ssh.handOver(`exec "$node" "$program/${AGENT}" "$program"`);
}
