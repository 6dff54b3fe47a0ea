import 'reflect-metadata';
import { Engine } from '#engine/runtime/engine';
import { warmUp } from '#engine/runtime/warm-up';
import { messageOf } from '#recipes';
import { runProcess, whenAborted } from '#services/process/lifecycle';
import { log } from '#services/logging/log';
import { createApi } from './create-api.js';
import { shutDown } from './operation/shut-down.js';

await runProcess('API', async (config, stopping) => {
  const app = await createApi(config);
  try {
    // Calls work without it, so its failure must not keep the API from starting.
    await warmUp(app.get(Engine).resources).catch((error: unknown) => log.info(`Did not warm up: ${messageOf(error)}`));
    await app.listen(config.port, config.host);
    log.info({ address: config.host, port: config.port }, 'Started');
    await whenAborted(stopping);
  } finally {
    await shutDown(app);
  }
});
