import { Pool } from 'undici';

const CONNECTIONS = 100;

/** Posts the platforms' requests to the system at `origin`. */
export function webhooksTo(origin) {
  const pool = new Pool(origin, { connections: CONNECTIONS });

  async function post({ path, headers, body }) {
    const response = await pool.request({
      method: 'POST',
      path,
      headers: { 'content-type': 'application/json', ...headers },
      body,
    });
    const answer = await response.body.text();
    if (response.statusCode >= 300) throw new Error(`${path} answered ${response.statusCode}: ${answer}`);
  }

  return { post, stop: () => pool.destroy() };
}
