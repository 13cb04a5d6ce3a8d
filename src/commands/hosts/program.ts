// The part of bench that runs on a host: the agent, the worker, and the packages that their bundles leave out.

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { serialize } from 'node:v8';
import { gzipSync } from 'node:zlib';
import { messageOf, NoDeviceError } from '../../core/protocol/errors.js';
import { isFile } from '../../core/protocol/system.js';
import { temporaryFolder } from '../../core/protocol/temporary.js';

const ROOT = fileURLToPath(new URL('../../../', import.meta.url));
export const AGENT = 'dist/commands/hosts/agent/main.js';
const FOLDERS = ['dist/worker', 'dist/core', 'native'];
const PACKAGES = ['koffi', 'pngjs', 'papaparse'];
const NEEDED_OF_PACKAGE = /\.(c?js|json|node)$|licen[cs]e/i;

type Entry = [name: string, bytes: Buffer];

function manifestOf(folder: string): { version: string; engines: { node: string } } {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

/** Such as `20.19`. */
export function oldestNode(): string {
  return manifestOf(ROOT).engines.node.replace('>=', '');
}

function findPackage(name: string, from: string = ROOT): string | undefined {
  const folders = createRequire(join(realpathSync(from), 'package.json')).resolve.paths(name) ?? [];
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

function entriesOf(folder: string, as: string, wanted: RegExp): Entry[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => wanted.test(name) && isFile(join(folder, name)))
    .sort()
    .map((name) => [`${as}/${name.replaceAll(sep, '/')}`, readFileSync(join(folder, name))]);
}

function packageEntries(name: string, folder: string): Entry[] {
  return entriesOf(folder, `node_modules/${name}`, NEEDED_OF_PACKAGE);
}

/** npm installs koffi's binding only for this machine's processor, so that for another is fetched as needed. */
async function bindingEntries(host: string, kind: string): Promise<Entry[]> {
  const [name, koffi] = [`@koromix/koffi-${kind}`, findPackage('koffi') as string];
  const { version } = manifestOf(koffi);
  const installed = findPackage(name, koffi);
  if (installed && manifestOf(installed).version === version) return packageEntries(name, installed);
  const { path, remove } = temporaryFolder('bench-binding-');
  try {
    writeFileSync(join(path, 'package.json'), JSON.stringify({ dependencies: { [name]: version } }));
    const flags = ['--force', '--ignore-scripts', '--prefer-offline', '--no-audit', '--loglevel=error'];
    await promisify(execFile)('npm', ['install', '--prefix=.', ...flags], {
      cwd: path,
      shell: process.platform === 'win32',
    });
    return packageEntries(name, join(path, 'node_modules', name));
  } catch (error) {
    const said = messageOf(error).trim().split('\n').slice(0, 4).join('\n  ');
    throw new NoDeviceError(
      `${host}: it needs the binding for ${kind}, which npm cannot fetch to this machine\n  ${said}\n  hint: in ${ROOT}, run \`npm install --no-save --force ${name}@${version}\``,
    );
  } finally {
    remove();
  }
}

export interface Program {
  /** Equal for equal contents. */
  digest: string;
  /** All its files, as `UNPACK` takes them. */
  pack(): Promise<Buffer>;
}

/** `kind` is the platform and processor of the host's Node, such as `linux-arm64`. */
export function programFor(host: string, kind: string): Program {
  const own: Entry[] = [
    ...['package.json', AGENT].map((name): Entry => [name, readFileSync(join(ROOT, name))]),
    ...FOLDERS.flatMap((folder) => entriesOf(join(ROOT, folder), folder, /(?<!\.d\.ts)$/)),
  ];
  const packages = PACKAGES.map((name) => [name, findPackage(name) as string] as const);
  const hash = createHash('sha256').update(`${kind} ${packages.map(([, at]) => manifestOf(at).version)}`);
  for (const [name, bytes] of own) hash.update(`${name} ${bytes.length}\n`).update(bytes);
  return {
    digest: hash.digest('hex').slice(0, 16),
    async pack(): Promise<Buffer> {
      const others = packages.flatMap(([name, folder]) => packageEntries(name, folder));
      return gzipSync(serialize([...own, ...others, ...(await bindingEntries(host, kind))]));
    },
  };
}

/** For `node -e`, with a folder that holds `archive`, and the name that it is to have. Another run may get there first. */
export const UNPACK = `
const [, part, whole] = process.argv;
try {
  const archive = path.join(part, "archive");
  for (const [name, bytes] of v8.deserialize(zlib.gunzipSync(fs.readFileSync(archive)))) {
    fs.mkdirSync(path.dirname(path.join(part, name)), { recursive: true });
    fs.writeFileSync(path.join(part, name), bytes);
  }
  fs.rmSync(archive);
  fs.renameSync(part, whole);
} catch (error) {
  console.error(error.message);
  process.exitCode = fs.existsSync(whole) ? 0 : 1;
}`;
