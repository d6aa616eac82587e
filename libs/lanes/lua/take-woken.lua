#!lua flags=allow-oom
-- Trades a shard's oldest wake-ups for their lanes. From here on it is the lease, through the sweep, that brings a
-- lane back if its taker dies or never gets this answer.
--
-- KEYS     the shard's wake-ups and due lanes
-- ARGV     how the names of a lane's entries and state begin; how many lanes to take at most;
--          the new token; the lease in ms; how many entries to read of each
-- Returns  a list of what `takeLane` does.
local ready, due = unpack(KEYS)
local entriesOf, stateOf, limit, token, leaseMs, count = unpack(ARGV)
local wakeUps = redis.call('XRANGE', ready, '-', '+', 'COUNT', limit)
if not wakeUps[1] then return {} end
--- @include clock
--- @include take-lane

local ids, names = {}, {}
for i, wakeUp in ipairs(wakeUps) do
  ids[i], names[2 * i - 1], names[2 * i] = wakeUp[1], entriesOf .. wakeUp[2][2], stateOf .. wakeUp[2][2]
end
-- While a cluster has moved only some of these keys to another master, this fails, and does so before any write.
redis.call('EXISTS', unpack(names))

local taken = {}
for i, wakeUp in ipairs(wakeUps) do
  taken[#taken + 1] = takeLane(wakeUp[2][2], names[2 * i - 1], names[2 * i], due, token, leaseMs, count)
end
redis.call('XDEL', ready, unpack(ids))
return taken
