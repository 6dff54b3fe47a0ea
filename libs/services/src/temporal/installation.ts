import type { DataSource } from 'typeorm';
import { healQueueOf, TASK_QUEUE } from './job-contract.js';
import { WATCH_WORKFLOW } from './watch-contract.js';

/** A `shared` one was used by a release whose queues had no id. A `restored` one may run beside its original. */
type Origin = 'new' | 'shared' | 'restored';

/** All that share one database. Its names keep it apart from other installations in its Temporal namespace. */
export class Installation {
  readonly jobQueue: string;
  readonly healQueue: string;
  /** Apart from that of builds, which would hold watches up for minutes. */
  readonly watchQueue: string;
  /** Of a watch's schedule, and of the workflows that it starts. A copy's watches have the ids of the original's. */
  readonly watchPrefix: string;

  private constructor(
    readonly id: string,
    readonly origin: Origin,
  ) {
    this.jobQueue = this.own(TASK_QUEUE);
    this.healQueue = healQueueOf(this.jobQueue);
    this.watchQueue = `${this.jobQueue}-watches`;
    this.watchPrefix = `${origin === 'restored' ? this.own(WATCH_WORKFLOW) : WATCH_WORKFLOW}/`;
  }

  static async of(database: DataSource): Promise<Installation> {
    const [{ id, origin }] = await database.query<[{ id: string; origin: Origin }]>('SELECT * FROM installation');
    return new Installation(id, origin);
  }

  /** Its own form of a name that every installation needs. */
  own(name: string): string {
    return `${name}-${this.id}`;
  }
}
