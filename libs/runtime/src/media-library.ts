import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { MediaFile, MediaRef } from '@turnlane/contracts';
import { Bucket } from '@turnlane/media';
import { Media } from '@turnlane/store';
import { LiveSettings } from './config/live-settings.js';

/** The files that all services share: in Postgres, or in a bucket if one is configured. */
@Injectable()
export class MediaLibrary {
  constructor(
    private readonly media: Media,
    private readonly settings: LiveSettings,
  ) {}

  async keep({ name, mimeType, bytes }: MediaFile, sessionKey: string): Promise<MediaRef> {
    const [id, bucket] = [randomUUID(), this.#bucket];
    // The row comes first, so that a crash leaves no object that would never expire.
    await this.media.add(id, sessionKey, bucket ? null : bytes, this.settings.current.config.media.ttlHours);
    await bucket?.put(id, bytes);
    return { id, name, mimeType };
  }

  /** Undefined once the file has expired. */
  async bytesOf(id: string): Promise<Uint8Array | undefined> {
    const row = await this.media.find(id);
    return row && (row.bytes ?? this.#bucket?.get(id));
  }

  /** Several replicas may do so at once. */
  async deleteExpired(): Promise<void> {
    for (let page; (page = await this.media.expired()).length > 0;) {
      for (const { id, isInBucket } of page) if (isInBucket) await this.#bucket?.delete(id);
      await this.media.remove(page.map(({ id }) => id));
    }
  }

  get #bucket(): Bucket | undefined {
    const { s3 } = this.settings.current.config.media;
    return s3 && new Bucket(s3);
  }
}
