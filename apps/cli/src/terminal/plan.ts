import type { FolderPlan, FolderStep } from '#client';
import { differences } from './comparison.js';
import { oneLine } from './output.js';

const MEANINGS: Partial<Record<FolderStep['action'], string>> = {
  ahead: 'It has changed here, and stays so. Export the folder to commit this:',
  extra: 'The folder lacks it, and it stays.',
};

/** `-` is what goes and `+` what comes: here when it is applied, and in the folder for what is ahead. */
export function formatPlan({ sites, logins, steps }: FolderPlan, isCheck = false): string {
  const shown = steps.filter(({ action, problem, note }) => action !== 'same' || (problem ?? (isCheck && note)));
  const same = steps.filter(({ action }) => action === 'same').length;
  return [
    ...sites.map(({ name, home, address }) =>
      line('site', `${name}: ${home === address ? home : `${home} -> ${address}`}`),
    ),
    ...logins.map(({ name, id }) => line('login', `${name}: ${id}`)),
    ...shown.flatMap(formatStep),
    `${same} of ${steps.length} files are as the folder has them.`,
  ].join('\n');
}

function formatStep({ path, action, problem, note, here, file }: FolderStep): string[] {
  const changes = action === 'ahead' ? differences(file, here, true) : differences(here, file, true);
  const remarks = [problem, note, MEANINGS[action]].flatMap((text) => (text ? oneLine(text) : []));
  return [line(action, path), ...[...remarks, ...changes].map((text) => line('', text))];
}

function line(label: string, text: string): string {
  return `${label.padEnd(9)} ${text}`;
}
