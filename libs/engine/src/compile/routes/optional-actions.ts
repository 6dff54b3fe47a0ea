import type { ActionStep, Template } from '#recipes';
import type { Moment } from '../../capture/types.js';
import type { Study } from '../../probe/study.js';
import { place, type Placing } from '../../request/placing.js';
import { shapeOfAddress, type RequestShape } from '../../request/shape.js';
import { differingSegments } from '../inputs/counterparts.js';
import { leaveOutLike, partsWith, surrounding } from '../inputs/defaults.js';

/** An action for any input, and the inputs that it gives to the page. */
export interface General {
  step: ActionStep;
  carries: string[];
  /** It was aimed at something that only the example's results have. */
  followsData?: boolean;
}

const OPTIONAL_TERM = /([^\s{}]*)\{\{([^{}]*\| optional[^{}]*)\}\}([^\s{}]*)/g;

/** Without an optional input, an address has what it had before that input was picked. */
export function leaveOutOfAddress(shape: RequestShape, templates: Placing['templates'], study: Study): void {
  const { bindings, task, approach } = study;
  for (const binding of bindings.filter(({ input, patterns }) => task.optional?.includes(input) && !patterns)) {
    const addresses = approach.map(({ url, charset }) => shapeOfAddress(url, charset));
    const before = addresses[addresses.findIndex((each) => place([binding], each).placed.size > 0) - 1];
    const isInPath = partsWith(binding, templates).some((part) => part.place === 'path');
    if (before && (isInPath || differingSegments(shape, before).flat().length === 0))
      leaveOutLike(before, binding, shape, templates, (part) => part.place === 'path');
  }
}

/** In a typed text, a term such as `author:NAME` goes whole with its input. */
function withWholeTerms(text: Template): Template {
  return text.replace(
    OPTIONAL_TERM,
    (_, before: string, inner: string, after: string) => `{{${inner}${surrounding(before, after)}}}`,
  );
}

/** The steps, of which those for an optional input are skipped without it. Each action was made at its moment. */
export function skippingLeftOut(actions: General[], moments: Moment[], { task }: Study): ActionStep[] {
  const conditionAt = (at: number): Template | undefined => {
    const { step, carries = [] } = actions[at] ?? {};
    const isOptional = carries.length > 0 && carries.every((input) => task.optional?.includes(input));
    const hasOwnWords =
      step?.op === 'fill' && /\S/.test(step.value.replace(OPTIONAL_TERM, '').replace(/\{\{.*?\}\}/g, ''));
    if (isOptional && step!.op !== 'goto' && !hasOwnWords) return carries.map((input) => `{{input.${input}}}`).join('');
    // A menu that is opened for nothing would lie over the next control.
    const opensMenu = step?.op === 'click' && carries.length === 0 && moments[at]!.exchanges.length === 0;
    const next = actions[at + 1];
    return opensMenu && moments[at]!.control?.tag !== 'input' && next?.step.op === 'click' && next.carries.length > 0
      ? conditionAt(at + 1)
      : undefined;
  };
  return actions.flatMap(({ step }, at): ActionStep[] => {
    const when = conditionAt(at);
    const own = { ...step, ...(step.op === 'fill' && { value: withWholeTerms(step.value) }), ...(when && { when }) };
    // Enter sends the form only from one of its fields.
    const needsFocus =
      when && step.op === 'fill' && actions[at + 1]?.step.op === 'press' && moments[at]!.control?.type !== 'checkbox';
    return needsFocus ? [{ op: 'click', target: step.target }, own] : [own];
  });
}
