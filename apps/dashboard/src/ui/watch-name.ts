import type { Watch } from '#client';
import { loginName, useLogins } from '../api/shared.js';
import { asText } from '../format.js';
import { useToolLabel } from './tool-link.js';

const MAX_INPUT_LENGTH = 80;

/** Gives a watch's own name, or else its tool with the input and the login that tell it from others. */
export function useWatchName(): (watch: Watch) => string {
  const [toolLabel, logins] = [useToolLabel(), useLogins().data];
  return ({ name, tool, input, login: id }) => {
    if (name) return name;
    const login = logins?.find((each) => each.id === id);
    const values = inputOf({ input });
    return `${toolLabel(tool)}${values && `: ${values}`}${login ? `, as ${loginName(login)}` : ''}`;
  };
}

/** A single input needs no name. */
export function inputOf({ input }: Pick<Watch, 'input'>): string {
  const entries = Object.entries(input).map(([name, value]) => [name, asText(value)] as const);
  const text = entries.length === 1 ? entries[0]![1] : entries.map((entry) => entry.join(' ')).join(', ');
  return text.length > MAX_INPUT_LENGTH ? `${text.slice(0, MAX_INPUT_LENGTH)}…` : text;
}
