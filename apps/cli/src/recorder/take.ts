import type { BuildOrder } from '#client';
import { Failure } from '../failure.js';
import { Picks } from './picks.js';
import { Steps } from './steps.js';
import type { Edit, Sighting, View } from './types.js';

export interface Wishes {
  task?: string;
  isWrite?: boolean;
  hasLogin?: boolean;
}

/** One sitting at the recorder: what was done in the pages, and what was said in the panel. */
export class Take {
  readonly steps: Steps;
  isPicking = false;
  savesSession?: boolean;
  problem = '';
  private readonly picks = new Picks();
  private task: string;
  private authority?: 'read' | 'write';
  private hasSent = false;
  private notice = '';

  constructor(
    private readonly site: URL,
    { task = '', isWrite, hasLogin }: Wishes,
  ) {
    this.steps = new Steps(site);
    this.task = task;
    this.authority = isWrite ? 'write' : undefined;
    this.savesSession = hasLogin ? undefined : false;
  }

  get view(): View {
    const { isPicking, task, savesSession, notice, problem } = this;
    const { fields, rows, next } = this.picks;
    const cells = rows.map((row) => fields.map((_, at) => row[at] ?? ''));
    const shown = { isPicking, task, savesSession, notice, problem, authority: this.assumedAuthority };
    return { ...shown, steps: this.steps.view, fields, rows: cells, next };
  }

  /** A read is replayed in full, so once a request may have changed something, only the user can say that it is one. */
  private get assumedAuthority(): View['authority'] {
    return this.authority ?? (this.hasSent ? undefined : 'read');
  }

  /** The page has sent something by POST, PUT, PATCH or DELETE. */
  noteSending(): void {
    this.hasSent ||= this.steps.hasActions;
  }

  see(sighting: Sighting): void {
    const { steps } = this;
    if (sighting.kind === 'secret') {
      steps.signIn(sighting.name);
      this.hasSent = false;
      if (this.savesSession !== undefined) this.savesSession = true;
      this.notice = 'You are signing in. Nothing is recorded until you have.';
      return;
    }
    if (sighting.kind === 'ready') return;
    if (!steps.arrive(sighting)) {
      if (!steps.isOnSite(sighting.url)) this.notice = `Only what you do on ${this.site.origin} is recorded.`;
      return;
    }
    this.notice = this.problem = '';
    if (sighting.kind === 'click') steps.click(sighting.selectors, sighting.label, sighting.isField);
    else if (sighting.kind === 'change') steps.change(sighting.selectors, sighting.label, sighting.value);
    else if (sighting.kind === 'key') steps.press(sighting.key);
    else if (sighting.kind === 'traverse') steps.open(sighting.to);
    else this.picks.add(sighting.pick);
  }

  /** `url` is that of the page in use. */
  edit(edit: Edit, url: string): void {
    const { steps, picks } = this;
    this.problem = '';
    switch (edit.kind) {
      case 'mode':
        this.isPicking = edit.isPicking;
        return;
      case 'input':
        return steps.setInput(edit.id, edit.isInput, edit.name);
      case 'drop-step':
        return steps.drop(edit.id);
      case 'restart':
        [this.hasSent, this.notice] = [false, ''];
        return steps.restart(url);
      case 'field':
        Object.assign(picks.fields[edit.field] ?? {}, { name: edit.name.trim(), isNumber: edit.isNumber });
        return;
      case 'drop-field':
        return picks.dropField(edit.field);
      case 'cell':
        (picks.rows[edit.row] ?? [])[edit.field] = edit.text.trim();
        return;
      case 'next-row':
        return picks.nextRow();
      case 'skip':
        return picks.skip();
      case 'clear':
        return picks.clear();
      case 'task':
        this.task = edit.task;
        return;
      case 'authority':
        this.authority = edit.authority;
        return;
      case 'session':
        this.savesSession = edit.savesSession;
        return;
      case 'build':
        return;
    }
  }

  /** Throws a `Failure` that tells the user what to mend. */
  finish(): BuildOrder {
    const [task, authority] = [this.task.trim(), this.assumedAuthority];
    const recorded = this.steps.finish();
    if (!task) throw new Failure('Say in a sentence what the tool does.');
    if (!authority) {
      throw new Failure('The page has sent something. Say whether the task only reads: if so, building does it again.');
    }
    return { ...recorded, task, authority, sample: authority === 'read' ? this.picks.finish() : undefined };
  }
}
