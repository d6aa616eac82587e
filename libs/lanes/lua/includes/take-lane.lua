-- Gives a lane's lease to `token`, and reads the lane.
-- Returns { key, now, state as it was, entries }, or nil if the lane is closed or has a live holder.
local function takeLane(key, entries, state, due, token, leaseMs, count)
  local holder, heldUntil = unpack(redis.call('HMGET', state, 'token', 'heldUntil'))
  if holder and holder ~= token then
    if tonumber(heldUntil) > now then return nil end
    redis.call('HSET', state, 'death:' .. holder, 1)
  end

  local found = redis.call('XRANGE', entries, '-', '+', 'COUNT', count)
  if not found[1] and not redis.call('ZSCORE', due, key) then return nil end

  local before = redis.call('HGETALL', state)
  redis.call('HSET', state, 'token', token, 'heldUntil', now + leaseMs)
  redis.call('ZADD', due, now + leaseMs, key)
  return { key, now, before, found }
end
