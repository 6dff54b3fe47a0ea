import type { Element } from 'domhandler';
import { type ActionStep, escapeTemplate, type Json, selectAll, textOf } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Exchange } from '../../net/types.js';
import { Screen } from '../../page/screen.js';
import { isFatal } from '../../probe/prober.js';
import type { Task } from '../../spec/task.js';
import { isIsoDay } from '../../values/days.js';
import { affinity, asText, sameText, unique } from '../../values/text.js';
import type { Act, Player } from '../../write/player.js';
import { controlsOf, hasType, untouchedFields } from '../../write/request.js';
import { CREATES, DESTROYS, EDITS } from '../../write/task-kind.js';
import type { DryRunner } from '../dry-runner.js';
import { aimAt, entering } from '../find/filling.js';
import { spelledIn } from '../spelling.js';
import type { Way } from '../types.js';
import { fieldsOf } from './sent.js';

/** The pages on which a request of the file may have been made, the likeliest first. */
export function pagesBehind(sent: Exchange, traffic: Exchange[], { site, url }: Task): string[] {
  const earlier = traffic.slice(
    0,
    Math.max(
      0,
      traffic.findIndex(
        ({ url: each, sentAt, method }) => each === sent.url && sentAt === sent.sentAt && method === sent.method,
      ),
    ),
  );
  const opened = earlier.findLast(({ kind, method }) => kind === 'document' && method === 'GET');
  // Across origins, and under some policies, a referrer is only the origin.
  const { referer = '' } = sent.requestHeaders;
  const isTelling = URL.canParse(referer) && new URL(referer).pathname !== '/';
  const addresses = [
    isTelling ? referer : undefined,
    opened?.url,
    url === sent.url && sent.method === 'GET' ? undefined : url,
  ];
  return unique(
    addresses.filter((address): address is string => address !== undefined && new URL(address).origin === site),
  );
}

/** The form that has most of the request's fields, and of several alike the one with its address and values. */
function formFor(sent: Exchange, { page }: Screen): Element | undefined {
  const fields = fieldsOf(sent);
  const scored = selectAll('form', page.html).map((form) => {
    const names = controlsOf(form, page).map(({ attribs }) => attribs.name);
    const own = untouchedFields(form, page).map(String);
    const { action = '' } = form.attribs;
    const isAimed = URL.canParse(action, page.url) && new URL(action, page.url).pathname === new URL(sent.url).pathname;
    const known = fields.filter(([name]) => names.includes(name)).length;
    const same = fields.filter((field) => own.includes(String(field))).length;
    return { form, score: known > 0 && 2 * known >= fields.length ? known + same + 2 * Number(isAimed) : 0 };
  });
  return scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)[0]?.form;
}

/** The input that the file sent in these controls of one name. */
function inputIn(group: Element[], values: string[], screen: Screen, { inputs }: Task): string | undefined {
  const [control] = group as [Element];
  const choices =
    control.name === 'select'
      ? selectAll('option', control)
      : group.filter((each) => hasType(each, 'radio', 'checkbox'));
  const labels = choices
    .filter((each) => values.includes(each.attribs.value ?? textOf(each)))
    .map((each) => (each.name === 'option' ? textOf(each) : screen.labelOf(each)));
  const isSent = (entry: Json): boolean => [...values, ...labels].some((text) => sameText(text, asText(entry)));
  const fitting = Object.keys(inputs).filter((name) => {
    const example = inputs[name]!;
    // A text keeps the form in which the file has it.
    if (Array.isArray(example) && choices.length === 0) return false;
    if (typeof example !== 'boolean') return [example].flat().every(isSent);
    return group.length === 1 && hasType(control, 'checkbox') && affinity(name, screen.hintsOf(control)) >= 0.5;
  });
  // A record's id may be the value of an option too.
  return fitting.find(
    (name) =>
      !/^\d{1,3}$/.test(asText(inputs[name])) || affinity(name, screen.hintsOf(control)) > 0 || choices.length === 0,
  );
}

/** What a person did in the form to send that request: each control that has an input, or is not as the page offers it. */
async function actionsFor(sent: Exchange, act: Act, player: Player, task: Task): Promise<ActionStep[]> {
  const screen = await Screen.of(pageOf(act), player.tab.frames);
  const form = formFor(sent, screen);
  if (!form) return [];
  const valuesOf = (pairs: [string, string][], name?: string): string[] =>
    pairs.flatMap(([each, value]) => (each === name ? value.replaceAll('\r\n', '\n') : []));
  const [fields, offered] = [fieldsOf(sent), untouchedFields(form, screen.page)];
  const shown = controlsOf(form, screen.page).filter(
    (each) => screen.isVisible(each) && !hasType(each, 'hidden', 'file'),
  );
  const buttons = shown.filter(
    (each) => hasType(each, 'submit', 'image') || (each.name === 'button' && !hasType(each, 'button', 'reset')),
  );
  const controls = shown.filter(
    (each) => each.name !== 'button' && each.attribs.name && !hasType(each, 'submit', 'image', 'button', 'reset'),
  );
  const actions: ActionStep[] = [];
  for (const name of unique(controls.map(({ attribs }) => attribs.name))) {
    const group = controls.filter(({ attribs }) => attribs.name === name);
    const values = valuesOf(fields, name);
    const input = inputIn(group, values, screen, task);
    const control = group.find(({ attribs }) => values.includes(attribs.value ?? 'on')) ?? group[0]!;
    const isSpelled = values.some((value) => spelledIn(value, task.inputs).length > 0);
    // Where an edit's form differs from the file by now, the record has moved on since.
    const isOwn = !EDITS.test(task.text) && String(values) !== String(valuesOf(offered, name));
    if (input === undefined && !isSpelled && !isOwn) continue;
    const target = await aimAt(control, screen, player);
    const isText = control.name !== 'select' && !hasType(control, 'radio', 'checkbox');
    if (input !== undefined && !(isText && isIsoDay(task.inputs[input])))
      actions.push(entering(control, screen, target, input, task.inputs[input]!));
    else if (hasType(control, 'radio')) actions.push({ op: 'click', target });
    else {
      const value = hasType(control, 'checkbox')
        ? String(values.includes(control.attribs.value ?? 'on'))
        : (values.at(-1) ?? '');
      actions.push({ op: 'fill', target, value: escapeTemplate(value) });
    }
  }
  const pressed = buttons.find(({ attribs }) => valuesOf(fields, attribs.name).includes(attribs.value ?? ''));
  // The record has the file's values by now, so its form cannot show which of them is the change.
  const isFilled = controls.some(({ attribs }) => valuesOf(offered, attribs.name).some(Boolean));
  if (actions.length === 0 && isFilled && !pressed && !CREATES.test(task.text) && !DESTROYS.test(task.text)) return [];
  const button = pressed ?? buttons.find(({ attribs }) => !attribs.name) ?? buttons[0];
  return button ? [...actions, { op: 'click', target: await aimAt(button, screen, player) }] : [];
}

/** The actions by which the site's own pages send what the file has, if they have its form. */
export async function wayOfFile(sent: Exchange[], traffic: Exchange[], runner: DryRunner): Promise<Way | undefined> {
  const { task, context } = runner;
  const [first, ...later] = sent as [Exchange, ...Exchange[]];
  if (fieldsOf(first).length === 0) return undefined;
  const further: Way['further'] = async (player, acts) => {
    const taken = acts.filter(({ exchanges }) =>
      exchanges.some(({ kind, method }) => kind === 'document' && method !== 'GET'),
    );
    const next = later[taken.length - 1];
    return next ? actionsFor(next, acts.at(-1)!, player, task) : [];
  };
  return runner.withPlayer(task.inputs, {}, async (player) => {
    for (const address of pagesBehind(first, traffic, task)) {
      const opening: ActionStep = { op: 'goto', url: escapeTemplate(address) };
      context.report(`looking for the file's form at ${address.split('?')[0]}`);
      const act = await player.play(opening, 0, false).catch((error: unknown) => {
        if (isFatal(error)) throw error;
      });
      const actions = act ? await actionsFor(first, act, player, task) : [];
      if (actions.length > 0)
        return { actions: [opening, ...actions], isRecorded: false, laterPages: later.length, further };
    }
    return undefined;
  });
}
