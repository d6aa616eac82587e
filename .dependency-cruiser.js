// ESLint's rules against import cycles skip type-only imports, which tie files together just as much for a reader.
// Nx's boundary rule reports cycles between projects.
export default {
  forbidden: [{ name: 'no-import-cycle', severity: 'error', from: {}, to: { circular: true } }],
  options: {
    tsPreCompilationDeps: true,
    exclude: '(^|/)(node_modules|dist|generated|\\.tools|\\.nx)/',
    skipAnalysisNotInRules: true,
  },
};
