import { type HttpStep, type Page, type Reader, selectAll } from '#recipes';
import { TOKEN_NAMES } from '../../lexicon/credentials.js';
import { containing } from '../../lexicon/match.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Exchange } from '../../net/types.js';
import { attributeIs } from '../../page/selectors.js';
import { isFatal } from '../../probe/prober.js';
import { place, type Variable } from '../../request/placing.js';
import { addressTemplate, type Part, shapeOfAddress } from '../../request/shape.js';
import { bareValue, traceToken } from '../../request/tokens.js';
import { accessFor } from '../../spec/access.js';
import { affinity } from '../../values/text.js';
import type { DryRunner } from '../dry-runner.js';

/** A page that a call can read, as the site has it now. */
export interface Source {
  step: HttpStep;
  page: Page;
}

/** Reads the site for what a file's request needs anew each time, and gathers the steps that do so in a call. */
export class Sources {
  readonly steps: HttpStep[] = [];
  private readonly known = new Map<string, Source | undefined>();
  private saved = 0;

  constructor(
    private readonly runner: DryRunner,
    private readonly variables: Variable[],
  ) {}

  /** Undefined if the address does not answer, or may itself change something. */
  async read(address: string, headers?: Record<string, string>): Promise<Source | undefined> {
    if (this.known.has(address)) return this.known.get(address);
    const { task, context, session } = this.runner;
    const mayFollow = (url: URL): boolean =>
      !mayChangeSomething(
        url,
        '',
        this.variables.map(({ sent }) => sent),
      );
    const page = mayFollow(new URL(address))
      ? await context.engine
          .fetch({ url: address, headers, mayFollow }, { ...accessFor(task, context), session })
          .catch((error: unknown) => {
            if (isFatal(error)) throw error;
          })
      : undefined;
    const shape = shapeOfAddress(address);
    const { templates } = place(this.variables, shape);
    const step: HttpStep = {
      op: 'http',
      ...addressTemplate(shape, task.site, (part) => templates.get(part)),
      ...(headers && { headers }),
    };
    this.known.set(address, page?.status === 200 ? { step, page } : undefined);
    return this.known.get(address);
  }

  use({ step }: Source): void {
    if (!this.steps.includes(step)) this.steps.push(step);
  }

  /** The variable that has what `reader` finds there. */
  save(source: Source, name: string, reader: Reader): string {
    const variable = `${name.replace(/\W+/g, '_').slice(0, 40)}_${++this.saved}`;
    source.step.save = { ...source.step.save, [variable]: reader };
    this.use(source);
    return `vars.${variable}`;
  }

  /** The file's token has lapsed by the time of a call, so its place is sought: in the file's answers, or by its name on the pages. */
  async tokenFor(part: Part, name: string, earlier: Exchange[], pages: string[]): Promise<string | undefined> {
    const value = bareValue(part);
    const handed = traceToken(
      value,
      earlier.filter(({ method }) => method === 'GET'),
    );
    const origin = handed && (await this.read(handed.source.url));
    if (handed && origin) return this.save(origin, name, handed.reader);
    const cookie = this.runner.session?.cookies.find((each) => [value, encodeURIComponent(value)].includes(each.value));
    for (const address of pages) {
      const source = await this.read(address);
      const reader = source && (byName(source.page, name, part) ?? (cookie && { cookie: cookie.name }));
      if (reader) return this.save(source, name, reader);
    }
    return undefined;
  }
}

function byName(page: Page, name: string, { place }: Part): Reader | undefined {
  const holders = selectAll('input[type="hidden" i][name], meta[name][content]', page.html);
  const isAlike = (other: string): boolean => containing(TOKEN_NAMES).test(other) && affinity(other, name) === 1;
  const holder =
    holders.find(({ attribs }) => attribs.name === name) ??
    holders.find(({ attribs }) => place === 'header' && isAlike(attribs.name!));
  return (
    holder && {
      css: holder.name + attributeIs('name', holder.attribs.name!),
      attribute: holder.name === 'meta' ? 'content' : 'value',
    }
  );
}
