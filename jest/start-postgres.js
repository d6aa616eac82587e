export default async function startPostgres() {
  const { startSharedPostgres } = await import('../libs/testing/dist/shared-postgres.js');
  globalThis.sharedPostgres = await startSharedPostgres();
}
