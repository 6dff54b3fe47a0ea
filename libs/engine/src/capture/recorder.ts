import type { Locator } from 'playwright-core';
import type { ActionStep, JsonObject, Scope } from '#recipes';
import { textOfLayer } from '../browser/notices/page-scripts.js';
import { dismisses } from '../browser/notices/words.js';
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

/** A click is optional if it is seen to send a banner away, whatever its words made it seem. */
async function actionFor(step: ActionStep, element: Locator, control: Control): Promise<ActionStep> {
  if (step.op === 'fill' && control.options) return { ...step, op: 'choose' };
  if (step.op !== 'click') return step;
  const { optional, ...required } = step;
  const layerText = optional ? await element.evaluate(textOfLayer) : undefined;
  return layerText !== undefined && dismisses(control.text || 'x', layerText) ? step : required;
}

/** Acts in a tab, and keeps what each action led to. */
export class Recorder {
  readonly moments: Moment[] = [];
  private readonly scope: Scope;

  constructor(
    private readonly tab: Tab,
    site: string,
    input: JsonObject = {},
    /** Each page is to be seen without its requests for consent, since the next action is chosen by it. */
    private readonly isExploring = false,
  ) {
    this.scope = { site, input, session: {}, loop: {}, vars: {} };
  }

  /**
   * `isLast` waits out a type-ahead or a page that draws late, since no later action will. A step that answers a
   * request for consent leaves no moment: the tab does that by itself wherever it is asked.
   */
  async perform(step: ActionStep, isLast: boolean): Promise<Moment> {
    const { tab, scope } = this;
    const [before, notices] = [tab.exchanges.length, tab.notices.count];
    const element = await tab.reach(step, scope);
    const last = this.moments.at(-1);
    if (element === 'needless' && isLast) await this.finish();
    if (last && (tab.notices.count > notices || element === 'needless')) {
      const exchanges = [...last.exchanges, ...tab.exchanges.slice(before)];
      this.moments.splice(-1, 1, { ...last, ...(await this.view()), exchanges });
    }
    if (element === 'needless') return { action: step, exchanges: [], ...(await this.view()) };

    const seen = tab.exchanges.length;
    const hasControl = step.op === 'click' || step.op === 'fill' || step.op === 'choose';
    const control = hasControl ? await element?.evaluate(describe) : undefined;
    const action = element && control ? await actionFor(step, element, control) : step;
    if ('value' in action) {
      const option = control?.options?.find(({ label }) => label === action.value);
      tab.frames.entered.add(action.value).add(option?.value ?? '');
    }
    // A click on a select only opens its menu, which would swallow the next action.
    if (!(action.op === 'click' && control?.options)) await tab.perform(action, scope);
    if (isLast) await this.finish();
    else if (this.isExploring) await tab.answerNotices();

    const view = await this.view();
    const moment = { action, control, exchanges: tab.exchanges.slice(seen), ...view };
    this.moments.push(moment);
    tab.tell(moment);
    await tab.show(isLast);
    return moment;
  }

  private async finish(): Promise<void> {
    await this.tab.waits.settle({ afterTyping: true });
    await this.tab.answerNotices();
  }

  private async view(): Promise<Pick<Moment, 'url' | 'html' | 'charset'>> {
    const { url, text } = await this.tab.snapshot();
    return { url, html: text, charset: await this.tab.page.evaluate(() => document.characterSet) };
  }
}
