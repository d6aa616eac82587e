/** What every Jest project shares, in `npm test` and in the longer checks. */
export const project = {
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/launcher'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  testEnvironment: '<rootDir>/jest/environment.js',
  // Workspace libraries resolve to their sources.
  testEnvironmentOptions: { customExportConditions: ['@turnlane/source', 'node'] },
  transform: {
    '\\.ts$': [
      '<rootDir>/jest/transform.cjs',
      {
        jsc: {
          target: 'es2024',
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true },
        },
      },
    ],
  },
};

/** Only a hung test meets this: tests wait on events, and some start whole clusters on a busy machine. */
export const testTimeout = 90_000;
