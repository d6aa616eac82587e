-- Up Migration

-- First, so that its lock keeps the steps still while they are summed below.
ALTER TABLE steps ADD COLUMN is_in_ledger boolean NOT NULL DEFAULT false;

CREATE TABLE model_calls (
  at timestamptz(3) NOT NULL,
  id uuid NOT NULL DEFAULT gen_random_uuid(),
  agent_id text NOT NULL,
  model text NOT NULL,
  purpose text NOT NULL DEFAULT 'answer',
  session_key text COLLATE "C",
  session_reset_at integer,
  sender text COLLATE "C",
  calls bigint NOT NULL DEFAULT 1,
  input bigint NOT NULL,
  output bigint NOT NULL,
  reasoning bigint NOT NULL,
  cached bigint NOT NULL,
  cost double precision,
  is_sum boolean NOT NULL DEFAULT false,
  PRIMARY KEY (at, id)
);

WITH kept AS (
  SELECT date_trunc('day', steps.created_at, 'UTC') AS at, split_part(key, ':', 2) COLLATE "default" AS agent_id, model, key,
    CASE WHEN seq >= reset_at THEN reset_at END AS reset_at,
    steps.created_at < (SELECT coalesce(max(counted_until), '-infinity') FROM daily_usage) AS is_counted,
    count(*) AS calls, sum(input_tokens) AS input, sum(output_tokens) AS output,
    sum(reasoning_tokens) AS reasoning, sum(cached_tokens) AS cached
  FROM steps JOIN sessions ON id = session_id WHERE model IS NOT NULL GROUP BY 1, 2, 3, 4, 5, 6
), erased AS (
  -- The daily sums also stand for steps that have been deleted since.
  SELECT at, agent_id, model, sum(calls) AS calls, sum(input) AS input, sum(output) AS output,
    sum(reasoning) AS reasoning, sum(cached) AS cached
  FROM (
    SELECT day::timestamp AT TIME ZONE 'UTC' AS at, agent_id, model, calls, input, output, reasoning, cached FROM daily_usage
    UNION ALL
    SELECT at, agent_id, model, -calls, -input, -output, -reasoning, -cached FROM kept WHERE is_counted
  ) signed GROUP BY 1, 2, 3 HAVING sum(calls) > 0
)
INSERT INTO model_calls (at, agent_id, model, session_key, session_reset_at, calls, input, output, reasoning, cached, is_sum)
SELECT at, agent_id, model, key, reset_at, calls, input, output, reasoning, cached, true FROM kept
UNION ALL
SELECT at, agent_id, model, NULL, NULL, calls, input, output, reasoning, cached, true FROM erased;

CREATE INDEX ON model_calls (session_key);

-- During a rollout, replicas of the release before go on storing steps, and know nothing of the ledger.
CREATE FUNCTION enter_step_in_ledger() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO model_calls (at, agent_id, model, session_key, session_reset_at, input, output, reasoning, cached)
  SELECT NEW.created_at, split_part(key, ':', 2), NEW.model, key, reset_at,
    NEW.input_tokens, NEW.output_tokens, NEW.reasoning_tokens, NEW.cached_tokens
  FROM sessions WHERE id = NEW.session_id;
  RETURN NULL;
END $$;

CREATE TRIGGER enter_in_ledger AFTER INSERT ON steps FOR EACH ROW
  WHEN (NEW.model IS NOT NULL AND NOT NEW.is_in_ledger) EXECUTE FUNCTION enter_step_in_ledger();
