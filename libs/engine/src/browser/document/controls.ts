import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Locator } from 'playwright-core';
import { messageOf, ToolError } from '#recipes';
import type { Upload } from '../../net/bodies/uploads.js';
import { meets } from './conditions.js';

const CHOICES_SHOWN = 12;

/** How a field got its value. A page may answer typed text only after a pause. */
export type Entry = 'typed' | 'chosen';

async function kindOf(control: Locator): Promise<'select' | 'checkbox' | 'text' | 'other'> {
  if (await meets(control, 'isTextField')) return 'text';
  return control.evaluate((element) => {
    if (((element.closest('label')?.control ?? element) as HTMLInputElement).type === 'checkbox') return 'checkbox';
    if (element instanceof HTMLSelectElement) return 'select';
    return element instanceof HTMLInputElement && !/^(text|search|url|tel|email|password)$/.test(element.type)
      ? 'other'
      : 'text';
  });
}

/**
 * Type-aheads listen for keys, which `fill` does not press. The key must add nothing: a page that has seen a part of the
 * text searches for that too, and shows whichever answer comes last.
 */
async function signalKey(control: Locator, key: string): Promise<void> {
  const page = control.page();
  if (!/^[ -~]$/.test(key)) return page.keyboard.press('End');
  // By the focus, since a page may replace the field as soon as it has text. It fails if the page has moved on.
  await page
    .evaluate((key) => {
      const code = /[a-z\d ]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0;
      const keyCodes = { keydown: code, keypress: key.charCodeAt(0) };
      let focused = document.activeElement;
      for (
        let inner;
        (inner = (focused?.shadowRoot ?? (focused as HTMLIFrameElement | null)?.contentDocument)?.activeElement);
      )
        focused = inner;
      for (const [type, keyCode] of Object.entries(keyCodes))
        focused?.dispatchEvent(new KeyboardEvent(type, { key, keyCode, bubbles: true, composed: true }));
    }, key)
    .catch(() => undefined);
  await page.keyboard.up(key);
}

export async function fill(control: Locator, value: string): Promise<Entry> {
  const kind = await kindOf(control);
  if (kind === 'select') {
    await pickOption(control, value);
    return 'chosen';
  }
  if (kind === 'checkbox' && /^(true|false)$/.test(value)) {
    if ((await control.isChecked()) !== (value === 'true')) await control.click({ noWaitAfter: true });
    return 'chosen';
  }
  try {
    await control.fill(value);
    if (kind === 'text') await signalKey(control, value.slice(-1));
  } catch (cause) {
    if (!/Malformed value|Cannot type text/.test(messageOf(cause))) throw cause;
    throw new ToolError('invalid_input', 'the field does not accept a value of this form');
  }
  return 'typed';
}

export function takesFile(control: Locator): Promise<boolean> {
  return control.evaluate(
    (element) => ((element.closest('label')?.control ?? element) as HTMLInputElement).type === 'file',
  );
}

export async function chooseFile(control: Locator, upload: Upload): Promise<void> {
  const bytes = await buffer(Readable.from(upload.read()));
  await control.setInputFiles({ name: upload.name, mimeType: upload.mediaType, buffer: bytes });
}

function entriesOf(list: string): string[] {
  return list === '' ? [] : list.split('\n');
}

export async function choose(control: Locator, value: string): Promise<Entry> {
  const kind = await kindOf(control);
  if (kind === 'checkbox') await tickAmong(control, entriesOf(value));
  else if (kind === 'select') await pickOption(control, value);
  else throw new ToolError('recipe_failed', 'the target is not a select element');
  return 'chosen';
}

/** Ticks these of the boxes that have the control's name, and no others. */
async function tickAmong(control: Locator, wanted: string[]): Promise<void> {
  const group = await control.evaluateHandle((element) => {
    const own = (element.closest('label')?.control ?? element) as HTMLInputElement;
    const all = (own.getRootNode() as Document).querySelectorAll<HTMLInputElement>('input[type="checkbox"]');
    return [...all].filter(({ name, form, disabled }) => name === own.name && form === own.form && !disabled);
  });
  const boxes = await group.evaluate((all) =>
    all.map(({ labels, value }, index) => ({ label: labels?.[0]?.textContent?.trim() ?? value, value, index })),
  );
  await group.evaluate(
    (all, picked) => all.filter(({ checked }, at) => checked !== picked.includes(at)).forEach((box) => box.click()),
    wanted.map((each) => indexOf(each, boxes)),
  );
}

async function pickOption(select: Locator, wanted: string): Promise<void> {
  const options = await select.evaluate((element: HTMLSelectElement) =>
    [...element.options]
      .filter(({ disabled }) => !disabled)
      .map(({ label, value, index }) => ({ label, value, index })),
  );
  if (options.length === 0) throw new ToolError('recipe_failed', 'the select element has no options');
  const isMultiple =
    entriesOf(wanted).length !== 1 && (await select.evaluate(({ multiple }: HTMLSelectElement) => multiple));
  await select.selectOption(
    (isMultiple ? entriesOf(wanted) : [wanted]).map((each) => ({ index: indexOf(each, options) })),
  );
}

function indexOf(wanted: string, options: { label: string; value: string; index: number }[]): number {
  const loosely = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();
  const option =
    options.find(({ label }) => label === wanted) ??
    options.find(({ value }) => value === wanted) ??
    options.find(({ label }) => loosely(label) === loosely(wanted));
  if (!option) {
    const shown = options.slice(0, CHOICES_SHOWN).map(({ label }) => JSON.stringify(label));
    const rest = options.length > shown.length ? ` and ${options.length - shown.length} more` : '';
    const detail = `${JSON.stringify(wanted.slice(0, 80))} is not one of the site's choices: ${shown.join(', ')}${rest}`;
    throw new ToolError('invalid_input', detail);
  }
  return option.index;
}
