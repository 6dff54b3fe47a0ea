import { ToolError, type ActionStep, type Row } from '#recipes';
import { accessFor } from '../spec/access.js';
import { captureTask } from '../stages/stages.js';
import { FIELD_TYPES, type BuildContext, type BuildRequest, type FieldType } from '../spec/types.js';
import { pageOf } from '../capture/pages.js';
import { replay } from '../capture/replay.js';
import type { Capture } from '../capture/types.js';
import { looksSignedOut } from '../page/sign-in-signs.js';
import { stillShown } from '../spec/corrections.js';
import { outlineOf } from '../spec/task.js';
import { isBlank } from '../values/text.js';
import { explore } from '../explore/explore.js';
import type { Bounds } from '../explore/explorer.js';
import { opening } from '../explore/walker.js';
import type { Access } from '../net/types.js';
import { NONE, type Asker } from '../questions/types.js';
import type { Memories } from './memories.js';
import { detailFieldsOf, returnsOf, typeOfField } from './schemas.js';
import type { GoodResult, HealRequest } from './types.js';
import { taskIn } from '../spec/summary.js';
import { optionalOf } from '../spec/inputs.js';

/** A heal has several searches to make in the time that a build has for one. */
const BOUNDS: Bounds = { moves: 16, looks: 40, ms: 35_000 };
const ROWS_SOUGHT = 3;
/** After these, another way may still lead to the rows. */
const DEAD_ENDS = new Set(['recording_failed', 'build_failed', 'forbidden', 'invalid_input', 'recipe_failed']);

/** Only the page is wanted of a search by names: its columns are told by the old results afterwards. */
const INDIFFERENT: Asker = {
  ask: ({ kind, options }) => Promise.resolve(kind === 'field' || kind === 'list' ? (options[0]?.id ?? NONE) : NONE),
  recall: () => undefined,
};

/** Takes a guarded browser to where the rows may be now. A way that leads nowhere gives nothing, and a line in `setbacks`. */
export class WayFinder {
  readonly setbacks: string[] = [];
  private hasRenewed = false;

  constructor(
    private readonly request: HealRequest,
    private readonly memories: Memories,
    private readonly context: BuildContext,
  ) {}

  /** The build that would make the tool for this input, less its sample. */
  outline({ input }: GoodResult, url: string): BuildRequest {
    const { tool, built, results, teaching = { corrections: stillShown(tool.corrections, results) } } = this.request;
    const task = built?.task ?? taskIn(tool.summary);
    return {
      url,
      task,
      inputs: input,
      optional: optionalOf(tool),
      returns: returnsOf(tool),
      openapi: built?.openapi,
      reader: built?.reader,
      ...teaching,
    };
  }

  /** A lapsed session fails every way, but a token cannot be renewed, so that is done only on sight of the need. */
  async checkSession(starts: string[]): Promise<void> {
    for (const url of this.context.sessions ? starts : []) if (await this.replay([opening(url)])) return;
  }

  /** Guarded, since an old selector may now mean another control. */
  replay(actions: ActionStep[]): Promise<Capture | undefined> {
    return this.attempt((access) =>
      replay(actions, this.context.engine, access, (line) => this.context.report(line), true),
    );
  }

  /** Seeks the old rows by their texts alone: numbers change more often. */
  exploreForRows(memory: GoodResult, url: string): Promise<Capture | undefined> {
    const { tool } = this.request;
    const { fields, keys } = this.memories;
    const returns = returnsOf(tool);
    const isText = (field: string): boolean => typeOfField(tool, field) === 'string';
    const sought = [keys[0], ...(returns === 'record' ? fields : detailFieldsOf(tool)).filter(isText)];
    const sample = memory.rows
      .filter((row) => !isBlank(row[keys[0]!]))
      .slice(0, ROWS_SOUGHT)
      .map((row): Row =>
        Object.fromEntries(fields.map((field) => [field, sought.includes(field) ? (row[field] ?? null) : null])),
      );
    if (sample.length === 0) return Promise.resolve(undefined);
    return this.attempt((access) => {
      const task = { ...outlineOf(this.outline(memory, url)), sample, fields, returns };
      return explore(
        task,
        this.context.engine,
        access,
        (line) => this.context.report(line),
        BOUNDS,
        this.context.asker,
      );
    });
  }

  /** Seeks a page with the fields' names, as a build without a sample does. */
  exploreForNames(memory: GoodResult, url: string): Promise<Capture | undefined> {
    const { tool } = this.request;
    const typed = this.memories.fields.map((field) => [field, typeOfField(tool, field) as FieldType] as const);
    const fields = Object.fromEntries(typed.filter(([, type]) => FIELD_TYPES.includes(type)));
    return this.attempt(async () => {
      const { moments } = await captureTask(
        { ...this.outline(memory, url), fields },
        { ...this.context, asker: INDIFFERENT },
      );
      return { moments };
    });
  }

  private async attempt(make: (access: Access) => Promise<Capture>): Promise<Capture | undefined> {
    const { sessions } = this.context;
    const session = await sessions?.current();
    const { site, origins } = this.request.tool;
    const mayRenew = sessions && session && !this.hasRenewed;
    try {
      const capture = await make({ ...accessFor(outlineOf({ url: site, task: '' }), this.context, origins), session });
      if (!mayRenew || !looksSignedOut(pageOf(capture.moments.at(-1)!))) return capture;
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      if (DEAD_ENDS.has(error.code)) return void this.setbacks.push(error.message);
      if (error.code !== 'signed_out' || !mayRenew) throw error;
    }
    this.context.report('the page looks signed out; signing in again');
    this.hasRenewed = true;
    await sessions.renew(session);
    const capture = await this.attempt(make);
    // A session may lapse again during a long search.
    this.hasRenewed = capture === undefined || looksSignedOut(pageOf(capture.moments.at(-1)!));
    return capture;
  }
}
