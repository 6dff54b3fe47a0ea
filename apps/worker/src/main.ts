import 'reflect-metadata';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { NativeConnection } from '@temporalio/worker';
import type { Config } from '#services/config';
import { ServiceError } from '#services/errors';
import { runProcess, whenAborted } from '#services/lifecycle';
import { log } from '#services/logging/log';
import { nestLog } from '#services/logging/nest-log';
import { Readiness } from '#services/readiness';
import { serveHealth } from './operation/serve-health.js';
import { installTemporalRuntime } from './operation/temporal-log.js';
import { serveJobs } from './serve-jobs.js';
import { serveWatches } from './watches/serve-watches.js';
import { WorkerModule } from './worker.module.js';

const RECONNECT_AFTER_MS = 500;

/** Waits for Temporal, which may start later than the worker. */
async function connect(config: Config, stopping: AbortSignal): Promise<NativeConnection | undefined> {
  for (let attempt = 1; !stopping.aborted; attempt++) {
    try {
      return await NativeConnection.connect({ address: config.temporalAddress });
    } catch {
      if (attempt === 10) new Logger('Worker').warn(`Waiting for Temporal at ${config.temporalAddress}.`);
      await sleep(RECONNECT_AFTER_MS);
    }
  }
  return undefined;
}

await runProcess('worker', async (config, stopping) => {
  installTemporalRuntime();
  const app = await NestFactory.createApplicationContext(WorkerModule.with(config), {
    logger: nestLog,
    abortOnError: false,
  });

  try {
    const readiness = app.get(Readiness);
    let isConnected = false;
    void whenAborted(stopping).then(() => readiness.withdraw());
    await serveHealth(config, async () => {
      if (!isConnected) throw new ServiceError('service_unavailable', 'Temporal has not been reached yet.');
      await readiness.assertReady();
    });
    const connection = await connect(config, stopping);
    if (!connection) return;
    isConnected = true;
    log.info('Started');
    await Promise.all([serveJobs(app, connection, stopping), serveWatches(app, connection, stopping)]);
    await connection.close();
  } finally {
    await app.close();
  }
});
