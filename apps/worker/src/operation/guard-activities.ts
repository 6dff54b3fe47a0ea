import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { Context } from '@temporalio/activity';
import { ApplicationFailure, TemporalFailure } from '@temporalio/common';
import { failureOf, isDatabaseOutage, traceOf } from '#services/errors';

const LOOK_EVERY_MS = 1000;

type Activity = (...args: unknown[]) => Promise<unknown>;

interface Database {
  query(sql: string): Promise<unknown>;
}

/**
 * An attempt that fails while Postgres is away ends only when it is back, so that an outage costs a job one of its few
 * attempts and not all of them. Of an error, only the code goes into Temporal's history.
 */
export function guardActivities<Activities extends object>(activities: Activities, database: Database): Activities {
  const guarded =
    (activity: Activity): Activity =>
    async (...args) => {
      try {
        return await activity(...args);
      } catch (error) {
        await whileAway(database);
        throw error instanceof TemporalFailure ? error : withoutDetail(error);
      }
    };
  const entries = Object.entries(activities as Record<string, Activity>);
  return Object.fromEntries(entries.map(([name, activity]) => [name, guarded(activity)])) as Activities;
}

async function whileAway(database: Database): Promise<void> {
  const activity = Context.current();
  const heartbeats = setInterval(() => activity.heartbeat(), LOOK_EVERY_MS);
  const isAway = (): Promise<boolean> => database.query('SELECT 1').then(() => false, isDatabaseOutage);
  while (!activity.cancellationSignal.aborted && (await isAway())) await sleep(LOOK_EVERY_MS);
  clearInterval(heartbeats);
}

function withoutDetail(error: unknown): ApplicationFailure {
  const { code } = failureOf(error);
  if (code === 'internal_error') new Logger('Jobs').error(`${Context.current().info.activityType}: ${traceOf(error)}`);
  return ApplicationFailure.create({ message: code, type: code });
}
