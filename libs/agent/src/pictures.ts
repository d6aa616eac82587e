import { randomUUID } from 'node:crypto';
import type { MediaFile, ModelSettings, TranscriptMessage, UserMessage } from '@turnlane/contracts';

/**
 * Stands for an image's data until the rest of a message is JSON: escaping megabytes that need no escape would be most
 * of a turn's cost. No text can hold it, since it never leaves this process.
 */
const BASE64 = randomUUID();

/** A message with the bytes of its images. It is for a request, and never stored. */
export interface PicturedMessage extends UserMessage {
  readonly pictures: readonly Omit<MediaFile, 'name'>[];
}

export interface Picture {
  readonly mimeType: string;
  readonly base64: string;
}

/** What this model is to see of a message's images: none, if it has no vision. */
export function picturesFor({ input }: ModelSettings, message: UserMessage): Picture[] {
  if (!isPictured(message) || !input.includes('image')) return [];
  return message.pictures.map(({ mimeType }) => ({ mimeType, base64: BASE64 }));
}

/** The same with their data, for a library that writes the request itself. */
export function pictureDataFor({ input }: ModelSettings, message: UserMessage): Picture[] {
  if (!isPictured(message) || !input.includes('image')) return [];
  return message.pictures.map(({ mimeType, bytes }) => ({ mimeType, base64: base64Of(bytes) }));
}

export function isPictured(message: TranscriptMessage): message is PicturedMessage {
  return 'pictures' in message;
}

/** A message's JSON, with the data of the images that `picturesFor` put in it. */
export function withPictureData(json: string, { pictures }: PicturedMessage): Buffer[] {
  const [start, ...afterEach] = json.split(BASE64).map((part) => Buffer.from(part));
  const dataOf = (bytes: Uint8Array): Buffer => Buffer.from(base64Of(bytes), 'latin1');
  return [start!, ...afterEach.flatMap((after, index) => [dataOf(pictures[index]!.bytes), after])];
}

function base64Of({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString('base64');
}
