#!lua flags=allow-oom
-- Takes the lane that a job has named.
--
-- KEYS     the lane's entries and state; the shard's due lanes
-- ARGV     the lane's key; the new token; the lease in ms; how many entries to read
-- Returns  what `takeLane` does. Safe to repeat.
--- @include clock
--- @include take-lane
local entries, state, due = unpack(KEYS)
local key, token, leaseMs, count = unpack(ARGV)
return takeLane(key, entries, state, due, token, leaseMs, count)
