# The same parts as `npm start`, as services. The three secrets have no defaults: docs/deploy-and-operate.md shows how to make them.
name: tooldrop

x-service: &service
  restart: unless-stopped
  security_opt: ['no-new-privileges:true']
  logging:
    driver: local # rotates

x-tooldrop: &tooldrop
  <<: *service
  build: .
  cap_drop: [ALL]
  shm_size: 1gb
  # A process exits at most 10 seconds after TOOLDROP_SHUTDOWN_SECONDS.
  stop_grace_period: 35s
  # Any further setting goes into this file.
  env_file:
    - path: .env
      required: false
  environment:
    TOOLDROP_API_KEY: ${TOOLDROP_API_KEY:?set it in .env, see docs/deploy-and-operate.md}
    TOOLDROP_VAULT_KEY: ${TOOLDROP_VAULT_KEY:?set it in .env, see docs/deploy-and-operate.md}
    TOOLDROP_DATABASE_URL: postgres://tooldrop:${POSTGRES_PASSWORD:?set it in .env, see docs/deploy-and-operate.md}@postgres/tooldrop
    TOOLDROP_TEMPORAL_ADDRESS: ${TOOLDROP_TEMPORAL_ADDRESS:-temporal:7233}
    TOOLDROP_TEMPORAL_UI_URL: ${TOOLDROP_TEMPORAL_UI_URL:-http://127.0.0.1:${TEMPORAL_UI_PORT:-8233}}
    # In .env, TOOLDROP_PORT is the host's port.
    TOOLDROP_PORT: 4747
    TOOLDROP_WORKER_PORT: 4749
    # A model is optional: docs/use-a-model.md. Without an address, it is looked for in the service "ollama".
    OLLAMA_HOST: ollama:11434
    TOOLDROP_MODEL: ${TOOLDROP_MODEL:-}
    TOOLDROP_OLLAMA_URL: ${TOOLDROP_OLLAMA_URL:-}
    TOOLDROP_OPENAI_URL: ${TOOLDROP_OPENAI_URL:-}
    TOOLDROP_MODEL_KEY: ${TOOLDROP_MODEL_KEY:-}
  volumes:
    - home:/data
  depends_on:
    postgres:
      condition: service_healthy
    temporal:
      condition: service_healthy

x-health: &health
  interval: 10s
  timeout: 10s
  start_period: 60s

services:
  api:
    <<: *tooldrop
    ports:
      - 127.0.0.1:${TOOLDROP_PORT:-4747}:4747
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4747/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]

  worker:
    <<: *tooldrop
    command: [node, dist/apps/worker/src/main.js]
    healthcheck:
      <<: *health
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4749/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]

  postgres:
    <<: *service
    image: postgres:18
    shm_size: 256mb
    stop_grace_period: 60s
    environment:
      POSTGRES_USER: tooldrop
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, see docs/deploy-and-operate.md}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      <<: *health
      # Over TCP: the server that runs during the first set-up listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tooldrop]

  # The development server, with its UI. It has no authentication, so none of its ports is published.
  temporal:
    <<: *service
    image: temporalio/temporal:1.7.0
    cap_drop: [ALL]
    command:
      - server
      - start-dev
      - --ip=0.0.0.0
      - --db-filename=/home/temporal/temporal.db
      - --dynamic-config-value=matching.enableFairness=true
      - --dynamic-config-value=matching.numTaskqueueWritePartitions=1
    volumes:
      - temporal:/home/temporal
    healthcheck:
      <<: *health
      test: [CMD, temporal, operator, cluster, health, --address=127.0.0.1:7233]

  # Temporal's UI, read-only. It is given no secret.
  temporal-ui:
    <<: *service
    build: .
    cap_drop: [ALL]
    command: [node, dist/apps/cli/src/stack/temporal-view-main.js, 'http://temporal:8233']
    ports:
      - 127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8233

  ollama:
    <<: *service
    profiles: [ollama]
    image: ollama/ollama:0.24.0
    cap_drop: [ALL]
    init: true
    volumes:
      - ollama:/root/.ollama
    healthcheck:
      <<: *health
      test: [CMD, ollama, list]

volumes:
  home:
  postgres:
  temporal:
  ollama:
