#!lua flags=allow-oom
-- Trades the oldest wake-ups of some shards for their lanes. From here on it is the lease, through the sweep, that
-- brings a lane back if its taker dies or never gets this answer.
--
-- KEYS     for each shard, its wake-ups and its due lanes
-- ARGV     how many lanes to take at most; the new token; the lease in ms; how many entries to read of each;
--          then for each shard, how the names of a lane's entries and state begin
-- Returns  a list of what `takeLane` does.
--- @include clock
--- @include take-lane
local room, token, leaseMs, count = tonumber(ARGV[1]), unpack(ARGV, 2, 4)
local taken = {}

local function takeAll(wakeUps, ready, due, entriesOf, stateOf)
  local ids, names = {}, {}
  for i, wakeUp in ipairs(wakeUps) do
    ids[i], names[2 * i - 1], names[2 * i] = wakeUp[1], entriesOf .. wakeUp[2][2], stateOf .. wakeUp[2][2]
  end
  -- While a cluster has moved only some of these keys to another master, this fails, and does so before any write.
  redis.call('EXISTS', unpack(names))
  -- A lane that closed before its wake-up was read can have a second one, and the same token would get it again.
  local tried = {}
  for i, wakeUp in ipairs(wakeUps) do
    local key = wakeUp[2][2]
    if not tried[key] then taken[#taken + 1] = takeLane(key, names[2 * i - 1], names[2 * i], due, token, leaseMs, count) end
    tried[key] = true
  end
  redis.call('XDEL', ready, unpack(ids))
end

-- Makes the wake-ups that are left unread again. Only a new entry rouses a replica that is already waiting.
local function passOn(ready)
  redis.pcall('XGROUP', 'SETID', ready, 'drain', 0) -- A group that is gone is made again, with all of them unread.
  redis.call('XDEL', ready, redis.call('XADD', ready, '*', 'key', ''))
end

for i = 1, #KEYS, 2 do
  local wakeUps = redis.call('XRANGE', KEYS[i], '-', '+', 'COUNT', room + 1)
  local isTooMany = #wakeUps > room
  if isTooMany then table.remove(wakeUps) end
  if wakeUps[1] then takeAll(wakeUps, KEYS[i], KEYS[i + 1], ARGV[4 + i], ARGV[5 + i]) end
  if isTooMany then
    passOn(KEYS[i])
    break
  end
  room = room - #wakeUps
end
return taken
