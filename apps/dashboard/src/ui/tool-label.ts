import type { Tool } from '#client';
import { inWords } from '../format.js';

/** A tool's title, with as much of its name as tells it from the others. One that is not there is called by its name. */
export function labelAmong(tools: Pick<Tool, 'name' | 'droplet' | 'title'>[], name: string): string {
  const [, droplet, rest] = /^droplet_([^_]+)_(.+)$/.exec(name) ?? [];
  const title = tools.find((tool) => tool.name === name)?.title;
  if (title === undefined) return rest ? `${inWords(rest)} (${droplet})` : name;
  const namesakes = tools.filter((tool) => tool.title === title && tool.name !== name);
  if (namesakes.length === 0) return title;
  return `${title} (${namesakes.some((tool) => tool.droplet === droplet) ? `${droplet}, ${rest}` : droplet})`;
}
