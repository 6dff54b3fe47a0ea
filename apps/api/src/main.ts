import 'reflect-metadata';
import { warmUpCalls } from '#services/calls/warm-up';
import { runProcess, whenAborted } from '#services/process/lifecycle';
import { log } from '#services/logging/log';
import { createApi } from './create-api.js';
import { shutDown } from './operation/shut-down.js';

await runProcess('API', async (config, stopping) => {
  const app = await createApi(config);
  try {
    await warmUpCalls(app);
    await app.listen(config.port, config.host);
    log.info({ address: config.host, port: config.port }, 'Started');
    await whenAborted(stopping);
  } finally {
    await shutDown(app);
  }
});
