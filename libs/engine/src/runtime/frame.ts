import type { Page, Row, Scope } from '#recipes';
import type { Doubt, Progress, Sighting } from './doubts.js';
import type { Run } from './run.js';

export interface FoundRow {
  fields: Row;
  locals: Row;
}

/** The state of one list of steps: the recipe's own, or those inside an `each` or a `lookup`. */
export class Frame {
  rows: FoundRow[] = [];
  hasMore = false;
  sawEmptyState = false;
  pagesWithRows = 0;
  hasMetTotal = false;
  records = 0;
  endsShort = false;
  doubts: Doubt[] = [];
  first?: Sighting;
  /** The latest that a step has begun to read. */
  page?: Page;
  /** What the tab showed before the action whose effect the next `read` expects. */
  viewBefore?: Page;
  order?: string;
  /** Set while a list is read that the site has shown to go on. */
  progress?: Progress;
  /** The latest page stayed as it is, though it was asked for several times. */
  wasAskedAgain = false;
  /** Kept only when the run records. */
  pages: Page[] = [];

  constructor(
    readonly run: Run,
    readonly scope: Scope,
    readonly isTopLevel = true,
  ) {}

  /** How many rows are wanted. */
  get limit(): number {
    return (this.isTopLevel ? this.run.options.limit : undefined) ?? Infinity;
  }

  /** What an inner list saves does not reach this one. */
  inner(row = this.scope.row): Frame {
    return new Frame(this.run, { ...this.scope, loop: {}, vars: { ...this.scope.vars }, row }, false);
  }

  dropRowsPastLimit(): void {
    if (this.rows.length <= this.limit) return;
    this.rows.length = this.limit;
    this.hasMore = true;
  }
}

/** Unlike an assignment, this treats `__proto__` as any other name. */
export function setOwn<T>(target: Record<string, T>, name: string, value: NoInfer<T>): void {
  if (name !== '__proto__') target[name] = value;
  else Object.defineProperty(target, name, { value, enumerable: true, writable: true, configurable: true });
}
