import 'reflect-metadata';
import { NestFactory } from '@nestjs/core';
import { ServiceError } from '#services/errors';
import { runProcess, whenAborted } from '#services/process/lifecycle';
import { log } from '#services/logging/log';
import { nestLog } from '#services/logging/nest-log';
import { Readiness } from '#services/process/readiness';
import { connect } from './operation/connect.js';
import { serveHealth } from './operation/serve-health.js';
import { installTemporalRuntime } from './operation/temporal-log.js';
import { serveJobs } from './serve-jobs.js';
import { serveWatches } from './watches/serve-watches.js';
import { WorkerModule } from './worker.module.js';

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
