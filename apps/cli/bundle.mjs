// Joins the compiled command line and what it imports into a few files. Otherwise most of a start goes on finding and
// linking two thousand modules, and each process keeps what it learnt of them.
import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { build } from 'rolldown';

const OUTPUT = `${import.meta.dirname}/dist/bundle`;

/** Loaded only when first used, and either large or in need of files of their own. */
const LEFT_OUT = [
  /^@(agentclientprotocol|bull-board|discordjs|modelcontextprotocol|slack)\//,
  /^@prisma\/client/,
  /^(jiti|node-pg-migrate)$/,
  /^@(aws-sdk|smithy|google)\//,
];

/** Lets a module find the files beside it, such as Lua scripts, migrations and workers. */
const keepModuleUrls = {
  name: 'keep-module-urls',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, id) => ({
      code: code.replaceAll(
        'import.meta.url',
        `new URL(${JSON.stringify(relative(OUTPUT, id))}, import.meta.url).href`,
      ),
      map: null, // No line moves, so the module's map still holds.
    }),
  },
};

/** Carries the compiler's maps through to the bundle's. Libraries get none, which keeps the maps small and quick to read. */
const mapToSources = {
  name: 'map-to-sources',
  load: {
    filter: { id: { include: /\.js$/, exclude: /\/node_modules\// } },
    handler: (id) =>
      existsSync(`${id}.map`) ? { code: readFileSync(id, 'utf8'), map: readFileSync(`${id}.map`, 'utf8') } : null,
  },
  transform: { filter: { id: /\/node_modules\// }, handler: (code) => ({ code, map: { mappings: '' } }) },
};

await build({
  input: `${import.meta.dirname}/dist/index.js`,
  platform: 'node',
  external: LEFT_OUT,
  plugins: [mapToSources, keepModuleUrls],
  output: {
    dir: OUTPUT,
    cleanDir: true,
    keepNames: true,
    sourcemap: true,
    sourcemapExcludeSources: true,
    comments: { legal: true, annotation: false, jsdoc: false },
  },
  // Nest's optional packages, such as other transports, are not installed.
  onLog(level, log, report) {
    const isOptional = log.code === 'UNRESOLVED_IMPORT' && log.id.includes('/@nestjs/');
    if (!isOptional && log.code !== 'INEFFECTIVE_CHUNK_OPTIMIZATION') report(level, log);
  },
});
