import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Client, Connection, defaultGrpcRetryOptions, makeGrpcRetryInterceptor } from '@temporalio/client';
import { Config } from './config.js';

export const TEMPORAL_ANSWER_LIMIT_MS = 8000;

/** A process's client of Temporal. It connects on demand, so the API starts and serves calls without it. */
@Injectable()
export class Temporal implements OnApplicationShutdown {
  readonly connection: Connection;
  readonly client: Client;

  constructor(config: Config) {
    // By default a caller would wait through ten retries, and a server that is back would go unnoticed for minutes.
    const retrying = makeGrpcRetryInterceptor(defaultGrpcRetryOptions({ maxAttempts: 5 }));
    this.connection = Connection.lazy({
      address: config.temporalAddress,
      channelArgs: { 'grpc.initial_reconnect_backoff_ms': 200, 'grpc.max_reconnect_backoff_ms': 500 },
      // Not the SDK's `withDeadline`: its AsyncLocalStorage would slow every promise of the process from then on.
      interceptors: [
        (options, next) => retrying({ ...options, deadline: Date.now() + TEMPORAL_ANSWER_LIMIT_MS }, next),
      ],
    });
    this.client = new Client({ connection: this.connection, namespace: config.temporalNamespace });
  }

  async onApplicationShutdown(): Promise<void> {
    await this.connection.close();
  }
}
