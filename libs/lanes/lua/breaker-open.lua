#!lua flags=allow-oom
-- Opens a breaker, or opens it for longer. Calls that were in flight together count as one failure.
-- While only one piece of work has met a fault that may be its own, nobody else is made to wait.
--
-- KEYS     the states of all breakers
-- ARGV     the breaker's name; how often it had opened when the call passed; the cause; its details;
--          the work that may be to blame, or ""; ms that the other side asked to be left alone, or 0;
--          the first and the longest wait; ms to keep the states
-- Returns  { its state, ms to wait }. Safe to repeat.
--- @include clock
local states, name, seen, cause, detail, suspect = KEYS[1], ARGV[1], tonumber(ARGV[2]), ARGV[3], ARGV[4], ARGV[5]
local askedMs, firstMs, longestMs, lifetimeMs = tonumber(ARGV[6]), tonumber(ARGV[7]), tonumber(ARGV[8]), ARGV[9]
local stored = redis.call('HGET', states, name)
local state = stored and cjson.decode(stored) or { since = now, openings = seen, retryAt = 0, recoveredAt = now }

local function openFor(ms, backoffMs, onlySuspect)
  state = { since = state.since, openings = state.openings + 1, retryAt = now + ms, cause = cause, detail = detail,
            backoffMs = backoffMs, suspect = onlySuspect }
  stored = cjson.encode(state)
  redis.call('HSET', states, name, stored)
  redis.call('PEXPIRE', states, lifetimeMs)
end

local isNews = state.openings == seen or (state.suspect and state.suspect ~= suspect and not state.recoveredAt)
if askedMs > 0 then
  if isNews or state.recoveredAt or state.isProbing or now + askedMs > state.retryAt then openFor(askedMs) end
elseif isNews and suspect ~= '' and (state.recoveredAt or state.suspect == suspect) then
  openFor(0, nil, suspect)
elseif isNews then
  local backoffMs = math.min(state.backoffMs and not state.recoveredAt and 2 * state.backoffMs or firstMs, longestMs)
  openFor(backoffMs, backoffMs)
end
return { stored, state.recoveredAt and 0 or math.max(0, state.retryAt - now) }
