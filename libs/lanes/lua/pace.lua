#!lua flags=allow-oom
-- Books the time of one send, so that no period holds more sends than a chat's limit or its account's.
-- A chat over its own limit books nothing, so it uses up none of the account's allowance while it waits.
-- Otherwise it books the account's next free time, so waiting chats are served in turn and each is woken once.
--
-- KEYS     the times of the chat's latest sends, and of the account's, newest first; the chat's hold, which expires
-- ARGV     for the chat and then the account: how many sends (0 for any number), and in how many ms
-- Returns  { ms to wait, 1 if the send is booked for then or 0 if the caller must ask again }. A repeat books twice.
--- @include clock
local function limitOf(index)
  return { sends = KEYS[index], count = tonumber(ARGV[2 * index - 1]), periodMs = tonumber(ARGV[2 * index]) }
end
local chat, account = limitOf(1), limitOf(2)

local function freeAt(limit)
  local oldest = limit.count > 0 and redis.call('LINDEX', limit.sends, limit.count - 1)
  return oldest and math.max(now, oldest + limit.periodMs) or now
end

local chatWaitMs = math.max(freeAt(chat) - now, redis.call('PTTL', KEYS[3]))
if chatWaitMs > 0 then return { chatWaitMs, 0 } end

local at = freeAt(account)
for _, limit in ipairs({ chat, account }) do
  if limit.count > 0 then
    redis.call('LPUSH', limit.sends, at)
    redis.call('LTRIM', limit.sends, 0, limit.count - 1)
    redis.call('PEXPIREAT', limit.sends, at + limit.periodMs)
  end
end
return { at - now, 1 }
