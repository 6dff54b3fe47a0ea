import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { DropletPermissions } from '#sdk';

/** To Node a `*` in a permitted path stands for anything. */
const paths = z
  .array(
    z
      .string('must be text')
      .max(1000, 'has more than 1000 characters')
      .regex(/^~?\/[^*\p{C}]*$/u, 'must start with / or ~/, and have no * or control character')
      .transform((path) => resolve(path.startsWith('~') ? join(homedir(), path.slice(1)) : path)),
    'must be a list of paths',
  )
  .max(50, 'has more than 50 paths')
  .optional();

export const permissionsSchema = z.strictObject(
  { read: paths, write: paths, programs: z.boolean('must be true or false').optional() },
  'must be an object with no fields but read, write and programs',
);

/** What is asked for and not agreed to, in words. */
export function lacking(asked: DropletPermissions = {}, agreed: DropletPermissions = {}): string[] {
  const beyond = (kind: 'read' | 'write'): string[] =>
    (asked[kind] ?? []).filter((path) => !agreed[kind]?.includes(path)).map((path) => `${kind} ${path}`);
  const programs =
    asked.programs && !agreed.programs ? ["run programs, which can read everything, toolDrop's keys too"] : [];
  return [...beyond('read'), ...beyond('write'), ...programs];
}
