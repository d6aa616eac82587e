import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** A project may import the layers before its own. Services never import each other: only the CLI composes them. */
const LAYERS = ['contracts', 'pure', 'io', 'runtime', 'service', 'cli'];
const FRAMEWORKS = ['@nestjs/*', '@prisma/*', 'bullmq', 'ioredis', 'pg'];

const boundaries = (alsoAllowed = []) => [
  'error',
  {
    // A project may load a library late and still import one of its small entry points at once.
    checkDynamicDependenciesExceptions: ['@turnlane/**'],
    depConstraints: [
      ...LAYERS.map((layer, index) => ({
        sourceTag: `layer:${layer}`,
        onlyDependOnLibsWithTags: [...LAYERS.slice(0, index), ...alsoAllowed].map((name) => `layer:${name}`),
        bannedExternalImports: index < LAYERS.indexOf('io') ? FRAMEWORKS : [],
      })),
      // What judges the product shares no code with it.
      { sourceTag: 'layer:chaos', onlyDependOnLibsWithTags: ['layer:testing'] },
      { sourceTag: 'layer:testing', onlyDependOnLibsWithTags: ['layer:contracts', 'layer:pure'] },
    ],
  },
];

export default defineConfig(
  { ignores: ['**/dist', '**/generated', '.tools', '.nx'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{apps,libs}/*/src/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries(),
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['**/*.spec.ts', '**/*.config.ts', '**/{e2e,checks}/**/*.ts'],
    extends: [ts.configs.recommended],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries(['testing']),
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"][callee.property.name="assert"]',
          message: 'fc.assert returns a promise. Unless it is awaited, the test cannot fail.',
        },
      ],
    },
  },
);
