import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import {
  Client,
  Connection,
  defaultGrpcRetryOptions,
  makeGrpcRetryInterceptor,
  type Metadata,
} from '@temporalio/client';
import { Config } from '../config/config.js';

export const TEMPORAL_ANSWER_LIMIT_MS = 8000;

/**
 * The SDK gives a request its namespace header, and `withDeadline` its deadline, through an AsyncLocalStorage. Before
 * Node 24 that slows every promise of the process from then on, so here both are properties of the connection.
 */
class NamespaceConnection extends Connection {
  override withMetadata<T>(_namespace: Metadata, request: () => Promise<T>): Promise<T> {
    return request();
  }
}

/** A process's client of Temporal. It connects on demand, so the API starts and serves calls without it. */
@Injectable()
export class Temporal implements OnApplicationShutdown {
  readonly connection: Connection;
  readonly client: Client;

  constructor(config: Config) {
    // By default a caller would wait through ten retries, and a server that is back would go unnoticed for minutes.
    const retrying = makeGrpcRetryInterceptor(defaultGrpcRetryOptions({ maxAttempts: 5 }));
    this.connection = NamespaceConnection.lazy({
      metadata: { 'temporal-namespace': config.temporalNamespace },
      ...config.temporalConnection,
      channelArgs: { 'grpc.initial_reconnect_backoff_ms': 200, 'grpc.max_reconnect_backoff_ms': 500 },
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
