import { GROUPS } from '../../dist/apps/cli/src/commands/index.js';
import { EXIT, EXIT_MEANINGS } from '../../dist/apps/cli/src/failure.js';
import { blocks, table } from './markdown.mjs';

const WIDTH = 100;
/** The page says these once for all commands. */
const COMMON = /^tooldrop | \[--json(\|--csv)?\]/gm;
/** In a command's help: the option, before the gap that its description follows. */
const OPTION = /^ {2}(--.*?)(?: {2}|$)/gm;

/** The forms of a command, then the options that these do not name. */
async function synopsis([summary, load]) {
  const { usage } = await load();
  const forms = usage.split('\n\n')[0].replaceAll(/^ +/gm, '');
  const named = new Set(['--json', '--csv', ...(forms.match(/--[\w-]+/g) ?? [])]);
  const lines = [];
  for (const [, option] of usage.matchAll(OPTION)) {
    if (named.has(/--[\w-]+/.exec(option)[0])) continue;
    if (lines.length === 0 || lines.at(-1).length + option.length > WIDTH) lines.push('  ');
    lines[lines.length - 1] += `  ${option}`;
  }
  return [`# ${summary}`, forms.replaceAll(COMMON, ''), ...lines].join('\n');
}

async function group([title, commands]) {
  return `## ${title}\n\n\`\`\`text\n${blocks(await Promise.all(Object.values(commands).map(synopsis)))}\n\`\`\``;
}

export default {
  commands: blocks(await Promise.all(Object.entries(GROUPS).map(group))),
  exits: table(
    ['Code', 'Meaning'],
    Object.entries(EXIT).map(([name, number]) => [number, EXIT_MEANINGS[name]]),
  ),
};
