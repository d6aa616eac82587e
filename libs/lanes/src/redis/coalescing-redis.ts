import { Redis } from 'ioredis';

/**
 * Writes all the commands of one turn of the event loop at once, so that they share a system call and a disk sync.
 * ioredis's auto-pipelining does so too, but copies every defined script, of which BullMQ has dozens, for each write.
 */
export class CoalescingRedis extends Redis {
  override sendCommand(...args: Parameters<Redis['sendCommand']>): unknown {
    const { stream } = this;
    if (this.status === 'ready' && !stream.writableCorked) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    return super.sendCommand(...args);
  }
}
