# One image for the API and the worker. Temporal's SDK needs glibc, so not Alpine.
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY tsconfig.json ./
COPY scripts scripts
COPY libs libs
COPY apps apps
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates chromium-headless-shell fonts-liberation tini \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner=node --group=node --mode=700 /data
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY scripts scripts
COPY docs docs
COPY droplets droplets
RUN ln --symbolic /app/scripts/tooldrop.mjs /usr/local/bin/tooldrop
# Without the MALLOC limits, glibc keeps tens of megabytes that have been freed.
ENV NODE_ENV=production \
  MALLOC_MMAP_THRESHOLD_=262144 \
  MALLOC_TRIM_THRESHOLD_=1048576 \
  TOOLDROP_HOME=/data \
  TOOLDROP_HOST=0.0.0.0 \
  TOOLDROP_WORKER_PORT=4749 \
  TOOLDROP_CHROMIUM=/usr/bin/chromium-headless-shell
# The user "node", by a number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 4747 4749
# An init process reaps what Chromium and the modules leave behind.
ENTRYPOINT ["tini", "--"]
CMD ["node", "dist/apps/api/src/main.js"]
