import type { Element } from 'domhandler';
import { type Page, selectAll, type Write } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { attributeIs, isStableName } from '../page/selectors.js';
import type { Part } from '../request/shape.js';
import { unique } from '../values/text.js';
import { SECRET_NAME } from '../write/preview.js';
import { controlsOf, untouchedFields } from '../write/request.js';
import type { Exchange } from '../net/types.js';
import type { Twice } from './run-pair.js';

const MAX_SHOWN_LENGTH = 40;

/** Looks made by a machine, and so may be a secret. */
export function looksRandom(value: string): boolean {
  return /^[\w+/=.:%-]{10,}$/.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
}

/** The served form that a write is made from. A call reads it again, and changes only what the browser changed. */
export class ServedForm {
  private readonly fields: Twice<[string, string][]>;

  private constructor(
    readonly css: string,
    readonly forms: Twice<Element>,
    readonly pages: Twice<Page>,
  ) {
    this.fields = [untouchedFields(forms[0], pages[0]), untouchedFields(forms[1], pages[1])];
  }

  /** `entered` are the names of the fields that carry inputs. `previous` is the form of the step before, which may come again. */
  static find(
    served: Twice<Exchange>,
    parts: Part[],
    entered: string[],
    previous?: ServedForm,
  ): ServedForm | undefined {
    const pages = served.map(pageOf) as Twice<Page>;
    const sent = parts.filter(({ place }) => place === 'form');
    const fits = selectAll('form', pages[0].html).map((form) => {
      const names = selectAll('[name]', form).map(({ attribs }) => attribs.name);
      const own = untouchedFields(form, pages[0]);
      const known = sent.filter(({ name }) => names.includes(name)).length;
      const same = sent.filter(({ name, value }) =>
        own.some((field) => field[0] === name && field[1] === value),
      ).length;
      return { form, names, score: 2 * known >= sent.length ? known + same : 0 };
    });
    const [best, second] = fits.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
    if (!best) return undefined;
    const has = (names: string[]): string =>
      unique(names)
        .map((name) => `:has(${attributeIs('name', name)})`)
        .join('');
    const own = entered.filter((name) => best.names.includes(name));
    const all = sent.map(({ name }) => name).filter((name) => best.names.includes(name) && isStableName(name));
    const { id, action } = best.form.attribs;
    const lead = own.length > 0 ? has(own) : has(all.slice(0, 3));
    // A hidden field may be served only at times, as one that holds the referrer is.
    const shown = own.filter((name) => selectAll(`${attributeIs('name', name)}:not([type="hidden"])`, best.form)[0]);
    const selectors = [
      ...(id && isStableName(id) ? [`form#${id}${has(shown)}`, `form#${id}${has(own)}`] : []),
      ...(shown.length > 0 ? [`form${has(shown)}`] : []),
      `form${lead}`,
      `form${has([...own, ...all].slice(0, 8))}`,
      ...(action && !looksRandom(action.split('=').at(-1)!) ? [`form${attributeIs('action', action)}${lead}`] : []),
    ];
    // One form for each row of a list is alike for every record but for its values, which no selector should hold.
    const isOneOfMany = second !== undefined && String(second.names) === String(best.names) && own.length === 0;
    const isNew = (css: string): boolean => !previous || selectAll(css, previous.pages[0].html).length === 0;
    const telling = previous ? all.map((name) => `form${has([name])}`) : [];
    for (const css of isOneOfMany ? [] : [...[...selectors, ...telling].filter(isNew), ...selectors]) {
      const [first, other] = pages.map((page) => selectAll(css, page.html));
      if (first!.length === 1 && first![0] === best.form && other!.length === 1)
        return new ServedForm(css, [best.form, other![0]!], pages);
    }
    return undefined;
  }

  control(name: string): Element | undefined {
    return controlsOf(this.forms[0], this.pages[0]).findLast(({ attribs }) => attribs.name === name);
  }

  /** The browser sent what the form had under this name, in both runs. */
  keeps(name: string, sent: Twice<string[]>): boolean {
    return sent.every((values, at) => JSON.stringify(values) === JSON.stringify(this.valuesOf(name, at)));
  }

  isBlank(name: string): boolean {
    return [0, 1].every((at) => this.valuesOf(name, at).join('').trim() === '');
  }

  /** `given` are the names that the step sets itself, and `sent` all that the browser sent. */
  mark(given: string[], sent: string[], isOfRecord: boolean): Write {
    const others = unique(this.fields[0].map(([name]) => name)).filter((name) => !given.includes(name));
    const omit = others.filter((name) => !sent.includes(name));
    const shown = (name: string): string | null => {
      const [value = '', other] = [0, 1].map((at) => this.valuesOf(name, at).join(', '));
      const isPlain =
        value.length <= MAX_SHOWN_LENGTH && !SECRET_NAME.test(name) && !looksRandom(value) && !/\d{9}/.test(value);
      return value === other && isPlain && !isOfRecord ? value : null;
    };
    // A name that is itself a token is another one each time.
    const stable = others.filter((name) => sent.includes(name) && !/^[\da-f]{32,}$/.test(name));
    return {
      form: this.css,
      seen: Object.fromEntries(stable.map((name) => [name, shown(name)])),
      ...(omit.length > 0 && { omit }),
    };
  }

  private valuesOf(name: string, run: number): string[] {
    return this.fields[run]!.flatMap(([each, value]) => (each === name ? value : []));
  }
}
