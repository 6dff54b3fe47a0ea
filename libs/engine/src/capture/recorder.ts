import type { ActionStep, JsonObject, Scope } from '#recipes';
import type { Tab } from '../browser/tab.js';
import type { Control, Moment } from './types.js';

/** Runs in the page. */
function describe(element: Element): Control {
  const tidy = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim();
  const field = (element.closest('label')?.control ?? element) as HTMLInputElement;
  const link = element.closest('a');
  const isChoice = field.type === 'radio' || field.type === 'checkbox';
  return {
    tag: field.localName,
    text: tidy((isChoice ? field.labels?.[0] : (link ?? element))?.textContent).slice(0, 500),
    href: link?.href || undefined,
    name: field.getAttribute('name') ?? undefined,
    id: field.id || undefined,
    type: field.getAttribute('type') ?? undefined,
    value: isChoice ? field.value : undefined,
    options:
      field instanceof HTMLSelectElement
        ? [...field.options].map((option) => ({ label: tidy(option.text), value: option.value }))
        : undefined,
  };
}

/** Acts in a tab, and keeps what each action led to. */
export class Recorder {
  readonly moments: Moment[] = [];
  private readonly scope: Scope;

  constructor(
    private readonly tab: Tab,
    site: string,
    input: JsonObject = {},
  ) {
    this.scope = { site, input, session: {}, loop: {}, vars: {} };
  }

  /** `isLast` waits out a type-ahead or a page that draws late, since no later action will. */
  async perform(step: ActionStep, isLast: boolean): Promise<Moment> {
    const { tab, scope } = this;
    const seen = tab.exchanges.length;
    const hasControl = step.op === 'click' || step.op === 'fill' || step.op === 'choose';
    const control = hasControl ? await (await tab.locate(step.target, scope)).evaluate(describe) : undefined;
    const action: ActionStep = step.op === 'fill' && control?.options ? { ...step, op: 'choose' } : step;
    // A click on a select only opens its menu, which would swallow the next action.
    if (!(action.op === 'click' && control?.options)) await tab.perform(action, scope);
    if (isLast) await tab.settle({ afterTyping: true });

    const { url, text } = await tab.snapshot();
    const charset = await tab.page.evaluate(() => document.characterSet);
    const moment = { action, control, exchanges: tab.exchanges.slice(seen), url, html: text, charset };
    this.moments.push(moment);
    tab.tell(moment);
    await tab.show(isLast);
    return moment;
  }
}
