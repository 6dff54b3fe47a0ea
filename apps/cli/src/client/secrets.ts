import { Failure } from '../failure.js';
import { hasTerminal, prompt } from '../terminal/prompt.js';
import { readTextFile } from './files.js';

/** Asks for each secret, or takes one line of standard input for each. Other programs can read a command line. */
export async function readSecrets(names: string[], signal: AbortSignal): Promise<string[]> {
  if (names.length === 0) return [];
  const lines = hasTerminal() ? undefined : (await readTextFile('-', signal)).split(/\r?\n/);
  const secrets: string[] = [];
  for (const [index, name] of names.entries()) {
    const secret = lines ? lines[index] : await prompt(`${name}: `, { isSecret: true, signal });
    if (!secret) throw new Failure(`${name} is missing${lines ? ` from line ${index + 1} of standard input` : ''}.`);
    secrets.push(secret);
  }
  return secrets;
}
