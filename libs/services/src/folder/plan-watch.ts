import { isDeepStrictEqual } from 'node:util';
import { isOwn } from '../domain/policy.js';
import type { DropletTool } from '../domain/droplet.js';
import { isChain } from '../domain/version.js';
import { checkSettings, mergeSettings } from '../watches/settings.js';
import { parseAddress } from '../webhooks/address.js';
import type { Receivers } from '../webhooks/receivers.js';
import type { Address } from '../domain/webhook.js';
import { asJson } from './as-json.js';
import { dropletAt, pathOfDroplet, pathOfTool } from './files.js';
import { toHere } from './places.js';
import {
  alter,
  type FolderOrder,
  isWritten,
  type Plan,
  type Situation,
  type Step,
  type ToolStep,
  type WatchStep,
} from './plan.js';
import { refuse } from './refuse.js';
import { relocate } from './relocate.js';

/** Holds a watch to its tool as the plan leaves that. `tools` is by path. */
export function planWatch(
  step: WatchStep,
  { caller, order, places, held }: Situation,
  { droplets, tools }: Pick<Plan, 'droplets'> & { tools: Map<string, ToolStep> },
  receivers: Receivers,
): void {
  const { file, here, path } = step;
  if (!file) return;
  const ofTool = tools.get(pathOfTool(file.tool));
  if (!ofTool?.version) refuse(`The folder has no tool ${file.tool}`);
  const { definition } = ofTool.version;
  if (file.login && isChain(definition)) refuse('A chain uses the logins of its parts');
  const login = file.login && !isChain(definition) ? places.loginFor(file.login, definition.site) : undefined;
  const settings = { ...relocate(mergeSettings(file), toHere(ofTool.sites)), login };
  const kind = isChain(definition) ? { chain: definition } : { definition };
  const tool: Partial<DropletTool> = { ...definition, chain: undefined, name: file.tool, ...kind };
  const receiver = newReceiver(step, order);
  if (here && receiver) alter(step, 'It gets another webhook.');
  else if (here && step.action === 'same' && !isDeepStrictEqual(asJson(settings), asJson(here.watch.settings)))
    alter(step, 'It gets another address or login.');
  if (step.action !== 'ahead') checkSettings(tool as DropletTool, settings);
  if (!isWritten(step)) return;

  if (receiver) receivers.demandPossible(receiver);
  if (here && here.watch.tool !== file.tool) refuse('A watch keeps its tool. Give the file another name');
  if (here && (!isOwn(caller, here.watch) || held.withheld.has(path))) refuse('Only its owner can change this watch');
  const droplet = droplets.find((each) => each.path === pathOfDroplet(dropletAt(ofTool.path)));
  if (isOff(ofTool) || (droplet && isOff(droplet))) {
    step.note = 'It waits until its tool is switched on, and the folder is applied again.';
    return;
  }
  const timing = 'every' in file ? { every: file.every } : { cron: file.cron, timeZone: file.timeZone };
  const cleared = here && {
    name: file.name ?? '',
    login: login ?? '',
    limit: settings.limit ?? 0,
    crossing: settings.crossing ?? false,
    webhook: file.webhook ? undefined : '',
  };
  const sent = receiver && { webhook: receiver.url, format: receiver.format };
  step.order = { name: file.name, ...timing, ...settings, ...cleared, ...sent };
}

/** Undefined if it has none, or keeps the one that it has. */
function newReceiver({ file, here, path, action }: WatchStep, { webhooks }: FolderOrder): Address | undefined {
  const key = path.replace(/^droplets\/(.+)\/watches(\/.+)\.json$/, '$1$2');
  const url = webhooks?.[key];
  const { webhook, format } = file!;
  if (url === undefined) {
    const isKept = action === 'ahead' || (here?.file.webhook && here.file.format === format);
    return !webhook || isKept ? undefined : refuse(`Give this environment's address for the webhook ${key}`);
  }
  if (!webhook) refuse('Its file does not say "webhook": true');
  const address = parseAddress({ url, format }, 'Its webhook');
  if (address.format !== (format ?? 'webhook'))
    refuse(`For that address its file must say "format": "${address.format}"`);
  return address.url === here?.receiver.url && format === here.file.format ? undefined : address;
}

function isOff(step: Step): boolean {
  const after = isWritten(step) ? step.file : step.here?.file;
  return after !== undefined && 'enabled' in after && after.enabled === false;
}
