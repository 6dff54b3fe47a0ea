import { coalesce } from '../database/coalesce.js';
import { ServiceError } from '../errors.js';
import { MAX_BATCH_BYTES, type Outcome } from '../domain/batch.js';
import type { BatchRepository, SealedResult } from './batch.repository.js';

const WRITE_EVERY_MS = 250;
/** With more than this unwritten, a call waits for Postgres before the next one begins. */
const MAX_UNWRITTEN_SIZE = 2_000_000;

/** Stores a batch's results behind its calls, several at a time. */
export class ResultWriter {
  readonly flush = coalesce(() => this.write());
  private readonly timer: NodeJS.Timeout;
  private unwritten: SealedResult[] = [];
  private unwrittenSize = 0;
  private readonly sealing = new Set<Promise<void>>();

  /** `stop` is told why nothing more can be stored; with no cause, the job has ended. */
  constructor(
    private readonly batches: BatchRepository,
    private readonly jobId: string,
    private readonly stop: (cause?: unknown) => void,
  ) {
    this.timer = setInterval(() => void (this.unwritten.length > 0 && this.flush()), WRITE_EVERY_MS);
  }

  async add(index: number, outcome: Outcome): Promise<void> {
    const { size, sealed } = this.batches.seal(this.jobId, index, outcome);
    const sealing: Promise<void> = sealed
      .then((result) => void this.unwritten.push(result), this.stop)
      .finally(() => this.sealing.delete(sealing));
    this.sealing.add(sealing);
    this.unwrittenSize += size;
    if (this.unwrittenSize > MAX_UNWRITTEN_SIZE) await this.flush();
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    await this.flush();
  }

  private async write(): Promise<void> {
    await Promise.all(this.sealing);
    const results = this.unwritten;
    this.unwritten = [];
    if (results.length === 0) return;
    try {
      const size = await this.batches.addResults(this.jobId, results);
      if (size === undefined) this.stop();
      else if (size > MAX_BATCH_BYTES) this.stop(tooLarge());
    } catch (error) {
      this.stop(error);
    }
    for (const { size } of results) this.unwrittenSize -= size;
  }
}

function tooLarge(): ServiceError {
  const detail = `The batch's results are larger than ${MAX_BATCH_BYTES / 1e9} GB. Run the rest of its inputs as another.`;
  return new ServiceError('limit_exceeded', detail);
}
