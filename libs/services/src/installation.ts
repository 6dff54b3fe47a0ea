import type { DataSource } from 'typeorm';
import { healQueueOf, TASK_QUEUE } from './jobs/workflow-contract.js';

/** All that share one database. Its names keep it apart from other installations in its Temporal namespace. */
export class Installation {
  readonly jobQueue: string;
  readonly healQueue: string;
  /** Apart from that of builds, which would hold watches up for minutes. */
  readonly watchQueue: string;

  private constructor(
    readonly id: string,
    private readonly hasOwnQueues: boolean,
  ) {
    this.jobQueue = this.own(TASK_QUEUE);
    this.healQueue = healQueueOf(this.jobQueue);
    this.watchQueue = `${this.jobQueue}-watches`;
  }

  static async of(database: DataSource): Promise<Installation> {
    const [row] = await database.query<[{ id: string; has_own_queues: boolean }]>('SELECT * FROM installation');
    return new Installation(row.id, row.has_own_queues);
  }

  /** Its own form of a name that every installation needs. */
  own(name: string): string {
    return this.hasOwnQueues ? `${name}-${this.id}` : name;
  }
}
