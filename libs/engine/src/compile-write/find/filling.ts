import type { Element } from 'domhandler';
import { type ActionStep, escapeTemplate, type Json, type Target, ToolError } from '#recipes';
import type { Task } from '../../spec/task.js';
import { asText, unique } from '../../values/text.js';
import { targetOf } from '../../explore/targets.js';
import type { Player } from '../../write/player.js';
import { captionOf, type Screen } from '../../page/screen.js';
import { shownAddress } from '../../net/addresses.js';
import type { QuestionKind } from '../../questions/types.js';
import { hasType } from '../../write/request.js';
import { keyOf, type DryRunner } from '../dry-runner.js';
import { choosing, typedFor } from '../spelling.js';
import type { Sheet } from './fields.js';
import type { Place } from './place.js';
import { BUTTONS, inputsOfRow, sendersOf } from './moves.js';
import type { Wording } from './wording.js';

const MARGIN = 0.5;

/** A form to fill in, or a button that makes the change by itself. */
export interface ChangeControl {
  place: Place;
  sheet?: Sheet;
  trigger?: Element;
  /** The task's words speak for it. */
  isSure: boolean;
  /** It has fields for only some inputs. Nothing comes of it unless a person lets its request pass. */
  isFirstStep?: boolean;
}

/** Controls that have the task's verb, on the page of the record or in its row. */
export function triggersOn(place: Place, task: Task, open: string[], wording: Wording): ChangeControl[] {
  if (open.length > 1 || (wording.creates && open.length > 0) || wording.hasVerb('edit')) return [];
  const values = open.map((input): [string, string] => [input, asText(task.inputs[input])]);
  const controls = place.screen
    .visible(`${BUTTONS}, a`)
    .filter(
      (control) =>
        wording.hasVerb(captionOf(control).split(/\s/)[0] ?? '') && inputsOfRow(control, values).length === open.length,
    );
  return controls.slice(0, 6).map((trigger) => ({ place, trigger, isSure: place.lost.length === 0 }));
}

async function choose<T>(
  runner: DryRunner,
  kind: QuestionKind,
  topic: string,
  text: string,
  items: T[],
  labelOf: (item: T) => string,
): Promise<T> {
  const options = items.map((item, at) => ({
    id: keyOf(`${at} ${labelOf(item)}`),
    label: labelOf(item).slice(0, 200),
  }));
  const answer = await runner.ask({
    key: `${kind}/${topic}/${keyOf(options.map(({ id }) => id).join())}`,
    kind,
    text,
    evidence: '',
    options,
  });
  const chosen = items[options.findIndex(({ id }) => id === answer)];
  if (chosen !== undefined) return chosen;
  throw new ToolError('build_failed', `${text} None was. A recording of the task would help.`);
}

function describe({ place: { screen }, sheet, trigger }: ChangeControl): string {
  const fields = sheet?.fields.slice(0, 8).map((field) => screen.labelOf(field) || field.attribs.name);
  const what = trigger ? `"${captionOf(trigger)}"` : `The form with ${fields?.join(', ')}`;
  return `${what} at ${shownAddress(screen.page.url)}`;
}

export async function pickFind(finds: ChangeControl[], runner: DryRunner): Promise<ChangeControl> {
  const sure = finds.filter(({ isSure }) => isSure);
  const scoreOf = ({ sheet }: ChangeControl): number => sheet?.matches.reduce((sum, { score }) => sum + score, 0) ?? 0;
  const ranked = (sure.length > 0 ? sure : finds).toSorted((a, b) => scoreOf(b) - scoreOf(a));
  const close = ranked.filter((find) => scoreOf(find) > scoreOf(ranked[0]!) - MARGIN);
  if (close.length === 1 && (close[0]!.isSure || close[0]!.isFirstStep)) return close[0]!;
  return choose(runner, 'action', 'form', 'Which of these does what the task says?', close, describe);
}

export function aimAt(element: Element, { page }: Screen, { tab }: Player): Promise<Target> {
  return targetOf(element, page, tab.page);
}

/** Gives a field its input's example. */
export function entering(field: Element, screen: Screen, target: Target, input: string, example: Json): ActionStep {
  // The player sets these to the input's value, whatever they hold.
  if (Array.isArray(example) && (field.name === 'select' || hasType(field, 'checkbox')))
    return { op: 'choose', target, value: choosing(input) };
  if (typeof example === 'boolean') return { op: 'fill', target, value: `{{input.${input}}}` };
  if (hasType(field, 'radio')) return { op: 'click', target };
  return {
    op: 'fill',
    target,
    value: hasType(field, 'checkbox') ? 'true' : escapeTemplate(typedFor(example, field, screen)),
  };
}

/** The actions on the page that was found. */
export async function actionsToFill(
  { screen, sheet, trigger }: { screen: Screen } & Pick<ChangeControl, 'sheet' | 'trigger'>,
  runner: DryRunner,
  wording: Wording,
  player: Player,
): Promise<ActionStep[]> {
  const aim = (element: Element): Promise<Target> => aimAt(element, screen, player);
  if (!sheet) return [{ op: 'click', target: await aim(trigger!) }];
  const actions: ActionStep[] = [];
  const inOrder = sheet.matches.toSorted((a, b) => screen.positionOf(a.fields[0]!) - screen.positionOf(b.fields[0]!));
  for (const { input, fields } of inOrder) {
    const labelOf = (each: Element): string =>
      unique([screen.labelOf(each), each.attribs.name])
        .filter(Boolean)
        .join(', named ');
    const field =
      fields.length === 1
        ? fields[0]!
        : await choose(runner, 'input', input, `Which field takes the input ${input}?`, fields, labelOf);
    actions.push(entering(field, screen, await aim(field), input, runner.task.inputs[input]!));
  }
  const senders = sendersOf(sheet, screen, runner.task, wording);
  const close = senders.filter(({ score }) => score > senders[0]!.score - MARGIN).map(({ element }) => element);
  const button =
    close.length > 1
      ? await choose(runner, 'action', 'button', 'Which button does what the task says?', close, captionOf)
      : close[0];
  actions.push(button ? { op: 'click', target: await aim(button) } : { op: 'press', key: 'Enter' });
  return actions;
}
