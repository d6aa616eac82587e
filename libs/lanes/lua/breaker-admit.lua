#!lua flags=allow-oom
-- Says whether a call may pass a breaker. An open one lets a single probe through once its wait is over. After a probe
-- has succeeded, the number of calls that may have passed doubles each second, so that a backlog is no stampede.
--
-- KEYS     the states of all breakers
-- ARGV     the breaker's name; "1" to take the passage, or "0" only to look; ms between probes; ms that a recovery takes
-- Returns  { "closed" }, or { "pass", "probe" or "wait", its state, ms to wait }. A repeat takes a second passage.
--- @include clock
local states, name, takes, probeMs, recoveryMs = KEYS[1], ARGV[1], ARGV[2] == '1', tonumber(ARGV[3]), tonumber(ARGV[4])
local stored = redis.call('HGET', states, name)
if not stored then return { 'closed' } end
local state, verdict = cjson.decode(stored), 'pass'

if state.recoveredAt then
  local elapsedMs = now - state.recoveredAt
  if elapsedMs >= recoveryMs then
    redis.call('HDEL', states, name)
    return { 'closed' }
  end
  if state.passed >= 4 * 2 ^ (elapsedMs / 1000) then return { 'wait', stored, 250 } end
  state.passed = state.passed + 1
elseif now < state.retryAt then
  -- A probe under way may succeed at any moment.
  return { 'wait', stored, state.isProbing and math.min(state.retryAt - now, 1000) or state.retryAt - now }
else
  state.retryAt, state.isProbing, verdict = now + probeMs, true, 'probe'
end

if takes then redis.call('HSET', states, name, cjson.encode(state)) end
return { verdict, stored, 0 }
