import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** A pid is reused, so a process is known by its pid and the moment it started. */
export interface ProcessIdentity {
  pid: number;
  started: string;
}

interface ProcessEntry extends ProcessIdentity {
  parent: number;
}

const KILL_WAIT_MS = 2000;

export function identify(pid: number): ProcessIdentity | undefined {
  const [entry] = readTable(pid);
  return entry && { pid, started: entry.started };
}

export function isRunning({ pid, started }: ProcessIdentity): boolean {
  return identify(pid)?.started === started;
}

/** The process and all below it. A process group would miss Chromium and Postgres's workers, which make their own. */
export function familyOf(root: ProcessIdentity): ProcessIdentity[] {
  if (!isRunning(root)) return [];
  const table = readTable();
  const family = [root];
  for (const member of family) family.push(...table.filter((entry) => entry.parent === member.pid));
  return family;
}

/** Asks a process to end, and after `graceMs` kills whatever is left of its family. */
export async function endFamily(root: ProcessIdentity, signal: NodeJS.Signals, graceMs: number): Promise<void> {
  const family = familyOf(root);
  send(root, signal);
  await waitUntilGone([root], graceMs);
  const survivors = family.flatMap(familyOf);
  for (const survivor of survivors) send(survivor, 'SIGKILL');
  await waitUntilGone(survivors, KILL_WAIT_MS);
}

function send(target: ProcessIdentity, signal: NodeJS.Signals): void {
  try {
    if (isRunning(target)) process.kill(target.pid, signal);
  } catch {
    // It ended in between.
  }
}

async function waitUntilGone(targets: ProcessIdentity[], limitMs: number): Promise<void> {
  const deadline = Date.now() + limitMs;
  while (targets.some(isRunning) && Date.now() < deadline) await sleep(25);
}

/** One process or all. Zombies are left out: a container without an init process keeps them for ever. */
function readTable(pid?: number): ProcessEntry[] {
  if (process.platform !== 'linux') return readPs(pid);
  const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
  const pids = pid === undefined ? readdirSync('/proc').map(Number).filter(Number.isInteger) : [pid];
  return pids.flatMap((each) => readProc(each, boot));
}

// Slim Linux images have no `ps`.
function readProc(pid: number, boot: string): ProcessEntry[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, threads, startTicks] = [fields[0], fields[1], fields[17], fields[19]];
    // Until its last thread has ended, a zombie still holds its ports and files.
    if (state === 'Z' && Number(threads) <= 1) return [];
    return [{ pid, parent: Number(parent), started: `${boot}/${startTicks}` }];
  } catch {
    return [];
  }
}

function readPs(pid?: number): ProcessEntry[] {
  const which = pid === undefined ? ['-A'] : ['-p', String(pid)];
  try {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' };
    const output = execFileSync('ps', [...which, '-o', 'pid=,ppid=,state=,lstart='], { encoding: 'utf8', env });
    return output.split('\n').flatMap((line) => {
      const [id, parent, state, ...started] = line.trim().split(/\s+/);
      if (!state || state.startsWith('Z')) return [];
      return [{ pid: Number(id), parent: Number(parent), started: started.join(' ') }];
    });
  } catch {
    return []; // `ps -p` fails when there is no such process
  }
}
