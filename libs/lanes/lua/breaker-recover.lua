#!lua flags=allow-oom
-- Begins a breaker's recovery, because its probe has succeeded. A failure since the probe left wins over that.
--
-- KEYS     the states of all breakers
-- ARGV     the breaker's name; how often it had opened when the probe passed
-- Returns  nothing. Safe to repeat.
--- @include clock
local states, name, seen = KEYS[1], ARGV[1], tonumber(ARGV[2])
local stored = redis.call('HGET', states, name)
local state = stored and cjson.decode(stored)
if not state or state.openings ~= seen or state.recoveredAt then return nil end

if state.suspect then
  -- The fault was that of one piece of work, so there is no backlog to let back slowly.
  redis.call('HDEL', states, name)
  return nil
end
state.recoveredAt, state.passed, state.isProbing = now, 0, nil
redis.call('HSET', states, name, cjson.encode(state))
