# From the repository's root: docker build -f infra/Dockerfile -t turnlane .

FROM node:24-trixie-slim AS base
WORKDIR /app

# The manifests alone, so that a change of code installs nothing again.
FROM base AS manifests
COPY . .
RUN find . -type f ! -name package.json ! -name package-lock.json ! -name .npmrc -delete \
 && find . -type d -empty -delete

FROM base AS packages
COPY --from=manifests /app .
# Prisma's command line and TypeScript are optional peers of its client, and --omit=dev alone would keep them.
RUN npm ci --omit=dev --omit=optional --no-audit --no-fund
# Most of the rest is never loaded: types, source maps, and Prisma's compilers for other databases.
RUN find node_modules -type f \( -name '*.map' -o -name '*.ts' -o -name '*.[cm]ts' \) -delete \
 && find node_modules/@prisma/client/runtime -name 'query_compiler_*' ! -name '*_fast_bg.postgresql.*mjs' -delete

FROM base AS build
COPY --from=manifests /app .
RUN npm ci --no-audit --no-fund
COPY . .
RUN npm run build
RUN rm -rf node_modules package-lock.json libs/chaos libs/testing apps/*/src libs/*/src libs/*/test \
 && find . -type f \( -name '*.map' -o -name '*.ts' -o -name 'tsconfig*.json' -o -name .tsbuildinfo \) \
      ! -path './apps/cli/dist/bundle/*' -delete \
 && ln -s turnlane.mjs bin/turnlane \
 && chmod -R a+rX .

FROM base AS system
RUN apt-get update && apt-get install --yes --no-install-recommends tini && rm -rf /var/lib/apt/lists/*

FROM system
COPY --from=packages /app/node_modules node_modules
COPY --from=build /app .
# Only /tmp is written to: Node's compile cache, scratch folders, and what a tool keeps in its home.
ENV NODE_ENV=production HOST=0.0.0.0 HOME=/tmp PATH=/app/bin:$PATH
# The base image's "node", as a number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8480
# Node reaps no orphans, which shell commands and tool servers leave. tini does, and passes signals on.
ENTRYPOINT ["tini", "--", "turnlane"]
CMD ["--help"]
