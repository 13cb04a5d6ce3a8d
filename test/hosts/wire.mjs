// ssh's ProxyCommand in these tests: a pipe to an sshd of its own, in a host's folder. It records how many bytes went
// to the host. Where the file `cut` has a number, the pipe breaks once so many bytes have passed in both directions.

import { spawn } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

process.chdir(process.argv[2]);
const limit = existsSync('cut') ? Number(readFileSync('cut', 'utf8')) : Infinity;
const sshd = spawn('/usr/sbin/sshd', ['-i', '-f', `${process.cwd()}/sshd_config`, '-E', 'sshd.log'], {
  stdio: ['pipe', 'pipe', 'ignore'],
  detached: true,
});
const passed = { up: 0, down: 0 };

function join(direction, from, to) {
  from.on('data', (chunk) => {
    passed[direction] += chunk.length;
    if (passed.up + passed.down > limit) process.exit();
    // ssh may end this process at any moment.
    writeFileSync('passing', JSON.stringify(passed));
    renameSync('passing', 'passed');
  });
  from.pipe(to).on('error', () => process.exit());
}

join('up', process.stdin, sshd.stdin);
join('down', sshd.stdout, process.stdout);
sshd.on('close', () => process.exit());
