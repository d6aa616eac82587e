import { Injectable } from '@nestjs/common';
import { Children } from '@turnlane/store';

/** A session together with the subagents and ACP sessions that it started. */
@Injectable()
export class SessionFamily {
  constructor(private readonly children: Children) {}

  /**
   * Yields the keys in the order in which to erase them. Children come first, so that none reports to a session that is
   * already erased, and any that began meanwhile follow. The caller must erase each one, or it is yielded again.
   */
  async *childrenFirst(key: string): AsyncGenerator<string> {
    let keys = [...(await this.children.keysBelow(key)), key];
    while (keys.length > 0) {
      yield* keys;
      keys = await this.children.keysBelow(key);
    }
  }
}
