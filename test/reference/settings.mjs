import { homedir } from 'node:os';
import { join } from 'node:path';
import { COMMAND_VARIABLES } from '../../dist/apps/cli/src/settings.js';
import { OUTBOUND_VARIABLES } from '../../dist/libs/engine/src/net/connecting/outbound-settings.js';
import { variables } from '../../dist/libs/services/src/config/config.js';
import { blocks, codes, item } from './markdown.mjs';

/** A variable goes under the first title that fits its name, or else under "Limits". */
const GROUPS = {
  'The service': /^TOOLDROP_(HOME|HOST|PORT|PUBLIC_URL|API_KEY|VAULT_|DATABASE_|CHROMIUM|BROWSER_)/,
  Temporal: /_TEMPORAL_/,
  'Builds, heals and logins': /_(MAX_BUILDS|MAX_HEALS|HEAL_|TEST_CRON|ANSWER_|QUESTION_|KEEP_ALIVE_)/,
  MCP: /_MCP_/,
  Models: /MODEL|OLLAMA|OPENAI/,
  Mail: /_(SMTP|MAIL)_/,
  'Single sign-on': /_OIDC_/,
  'Logs, metrics and stopping': /_(LOG|SLOW|METRICS|WORKER|DRAIN|SHUTDOWN)_/,
  Retention: /_KEEP_/,
  Limits: /./,
};

function line([name, schema]) {
  if (!schema.description) throw new Error(`${name} has no description.`);
  const inner = schema.unwrap?.() ?? schema;
  const { minimum, maximum } = inner.meta() ?? {};
  const range = inner.type === 'enum' ? codes(inner.options) : maximum && `${minimum}–${maximum}`;
  const given = schema.def.defaultValue ?? '';
  const shown = { [Infinity]: 'forever', [join(homedir(), '.tooldrop')]: '~/.tooldrop' }[given] ?? given;
  return item(shown === '' ? name : `${name}=${shown}`, { description: schema.description }, [range]);
}

function group(title) {
  const isHere = ([name]) => Object.keys(GROUPS).find((other) => GROUPS[other].test(name)) === title;
  return `## ${title}\n\n${Object.entries(variables.shape).filter(isHere).map(line).join('\n')}`;
}

function plainGroup(title, descriptions) {
  const lines = Object.entries(descriptions).map(([name, description]) => item(name, { description }));
  return `## ${title}\n\n${lines.join('\n')}`;
}

export default {
  variables: blocks([
    ...Object.keys(GROUPS).map(group),
    plainGroup('Proxy and certificates', OUTBOUND_VARIABLES),
    plainGroup('The command', COMMAND_VARIABLES),
  ]),
};
