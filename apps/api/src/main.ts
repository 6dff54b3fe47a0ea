import 'reflect-metadata';
import { runProcess, whenAborted } from '#services/lifecycle';
import { createApi } from './create-api.js';

/** How long calls under way may take to finish when the API stops. */
const GRACE_MS = 4000;
const CLOSE_IDLE_EVERY_MS = 50;

await runProcess('API', async (config, stopping) => {
  const app = await createApi(config);
  try {
    await app.listen(config.port, config.host);
    await whenAborted(stopping);
  } finally {
    const server = app.getHttpServer();
    // A kept-alive connection that falls idle after the server began to close would hold it open.
    setInterval(() => server.closeIdleConnections(), CLOSE_IDLE_EVERY_MS).unref();
    setTimeout(() => server.closeAllConnections(), GRACE_MS).unref();
    await app.close();
  }
});
