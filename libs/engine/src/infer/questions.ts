import { ToolError, type Page, type Row } from '#recipes';
import { unique } from '../values/text.js';
import { askAmongFew } from '../questions/few-options.js';
import { optionId } from '../questions/option-id.js';
import { NONE, type Asker, type ClosedQuestion, type Option } from '../questions/types.js';
import type { Task } from '../spec/task.js';
import { keptBy, type Condition } from './choice/conditions.js';
import type { FieldMatch } from './choice/match.js';
import { previewOf, valuesIn, type RankedListing } from './choice/ranking.js';
import { filledOf, type Column } from '../page/columns.js';
import { rowsAt, type Preview } from './choice/values.js';

const COLUMNS_OFFERED = 12;
const LISTS_OFFERED = 6;
const CONDITIONS_OFFERED = 16;

const quoted = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);

export function titleOf({ names, isHeading }: Column): string {
  const [name] = names.filter(({ source }) => source !== 'wrapper');
  return name ? quoted(name.text) : isHeading ? 'the heading' : 'unnamed';
}

function describe(ranked: RankedListing): string {
  const { headings, rows } = ranked.listing;
  const first = valuesIn(ranked)
    .slice(0, 2)
    .map((row) => quoted(row.replaceAll('\t', ' | ')));
  return `${headings[0] ? `under ${quoted(headings[0])}, ` : ''}${rows.length} rows, such as ${first.join(', ')}`;
}

export function describeCondition({ column, is, value }: Condition): string {
  const test = { equal: quoted(value), different: `not ${quoted(value)}` }[is as string];
  return `the rows whose ${titleOf(column)} is ${test ?? `${is.replace('_', ' ')} ${value}`}`;
}

/** Words the close calls of a build without a sample, and turns each answer back into the thing that it picks. */
export class Doubts {
  constructor(
    private readonly asker: Asker,
    private readonly task: Task,
  ) {}

  /** Undefined stands for all of them together, which is offered if they are alike. */
  list(ranking: RankedListing[], areAlike: boolean, page: Page): Promise<RankedListing | undefined> {
    const lists = ranking.slice(0, LISTS_OFFERED).map((ranked) => ({
      thing: ranked,
      id: optionId('list', ranked.listing.id),
      label: `The list ${describe(ranked)}`,
      rows: rowsAt(previewOf(ranked, page), ranked.kept),
    }));
    const all = {
      thing: undefined,
      id: 'all',
      label: 'All of these lists together',
      rows: lists.flatMap(({ rows }) => rows),
    };
    return this.pick<RankedListing | undefined>(
      { key: 'list', kind: 'list', text: 'Which list on the page does it ask for?', evidence: '' },
      [...lists, ...(areAlike ? [all] : [])],
      'None of the lists on the page is the one that the task means.',
    );
  }

  field(
    { wanted: { name, phrase }, candidates }: FieldMatch,
    where: string,
    rowsWith: (column: Column) => Row[],
  ): Promise<Column> {
    const columns = candidates.map(({ column }) => column).filter((column) => filledOf(column).length > 0);
    const options = columns.slice(0, COLUMNS_OFFERED).map((column) => ({
      thing: column,
      id: optionId('value', column.id),
      label: `${titleOf(column)}: ${unique(filledOf(column)).slice(0, 3).map(quoted).join(', ')}`,
      rows: rowsWith(column),
    }));
    const text = `Which value is the field "${name}"${phrase && phrase !== name ? ` (${phrase})` : ''}?`;
    return this.pick(
      { key: `field/${name}`, kind: 'field', text, evidence: where },
      options,
      `The page has no value for the field "${name}".`,
    );
  }

  /**
   * Undefined if the rows need no narrowing. Nothing could show a wrong answer to be wrong, so it is not a model's to give.
   * `conditions` are those that may be meant, likeliest first.
   */
  qualifier(text: string, conditions: Condition[], preview: Preview, kept: number[]): Promise<Condition | undefined> {
    const narrowing = unique(conditions, (each) => String(keptBy(each, kept))).slice(0, CONDITIONS_OFFERED);
    const options = narrowing.map((thing) => {
      const label = `Keep ${describeCondition(thing)}`;
      return { thing, id: optionId('keep', label), label, rows: rowsAt(preview, keptBy(thing, kept)) };
    });
    const label = 'The page shows only such rows already';
    return this.pick<Condition | undefined>(
      {
        key: `qualifier/${text}`,
        kind: 'qualifier',
        text: `No control was found for its words "${text}". How do they apply?`,
        evidence: 'Each option shows the first rows of the list that it would keep.',
        isForCaller: true,
      },
      [{ thing: undefined, id: 'as-shown', label, rows: rowsAt(preview, kept) }, ...options],
      `The task's "${text}" cannot be applied on this page. Make it an input, or start from a page that is narrowed so.`,
    );
  }

  async form(field: string, instruction: string, column: Column): Promise<void> {
    await this.pick(
      {
        key: `form/${field}`,
        kind: 'qualifier',
        text: `The field "${field}" cannot be given as it asks (${instruction}). Will the page's own form do?`,
        evidence: filledOf(column).slice(0, 3).map(quoted).join(', '),
        isForCaller: true,
      },
      [{ thing: true, id: 'as-shown', label: 'Yes, give it as the page shows it' }],
      `The field "${field}" cannot be given as the task asks (${instruction}).`,
    );
  }

  async looseInput(input: string, way: string, ranked: RankedListing): Promise<void> {
    await this.pick(
      {
        key: `input/${input}`,
        kind: 'input',
        text: `No control is named "${input}", and a search may also find rows that only mention it. Will the search do?`,
        evidence: `Tried: ${way}. It gave a list ${describe(ranked)}`,
        isForCaller: true,
      },
      [{ thing: true, id: 'search', label: 'Yes, return what this search finds' }],
      `No control on the site narrows the rows by "${input}".`,
    );
  }

  private async pick<T>(
    question: Omit<ClosedQuestion, 'options'>,
    options: (Option & { thing: T })[],
    otherwise: string,
  ): Promise<T> {
    const text = `The task is: ${this.task.text} ${question.text}`;
    const offered = unique(options, ({ id }) => id);
    const shown = offered.map(({ id, label, rows }) => ({ id, label, ...(rows && { rows }) }));
    const input = shown.some(({ rows }) => rows) && { input: this.task.inputs };
    const answer =
      offered.length > 0 ? await askAmongFew(this.asker, { ...question, text, ...input, options: shown }) : NONE;
    const chosen = offered.find(({ id }) => id === answer);
    const hint = this.task.sample.length === 0 ? ' A sample of the rows would show what is meant.' : '';
    if (!chosen) throw new ToolError('build_failed', otherwise + hint);
    return chosen.thing;
  }
}
