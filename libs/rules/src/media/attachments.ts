import type { Attachment, Config, ModelSettings, Settings } from '@turnlane/contracts';

export const MB = 1024 * 1024;
/** A shorter recording is a slip of the finger, for which a speech model would make words up. */
export const MIN_AUDIO_BYTES = 1024;

export type ReadableKind = 'audio' | 'image' | 'document';

const DEFAULTS = {
  audio: { maxBytes: 20 * MB, maxChars: 60_000 },
  image: { maxBytes: 10 * MB, maxChars: 500 },
  document: { maxBytes: Infinity, maxChars: 60_000 },
};

/** The types that providers take, each with the extension that they know it by. */
const EXTENSIONS: Readonly<Record<'audio' | 'image', Readonly<Record<string, string>>>> = {
  audio: {
    'audio/ogg': 'ogg',
    'audio/mpeg': 'mp3',
    'audio/wav': 'wav',
    'audio/flac': 'flac',
    'audio/aac': 'aac',
    'audio/amr': 'amr',
    'audio/mp4': 'm4a',
    'audio/x-m4a': 'm4a',
    // A recording in one of these containers cannot be told from a film by its first bytes.
    'video/mp4': 'mp4',
    'video/webm': 'webm',
  },
  image: { 'image/jpeg': 'jpg', 'image/png': 'png', 'image/gif': 'gif', 'image/webp': 'webp' },
};

const TEXT_TYPE = /^text\/|^application\/(.+\+)?(json|xml|(x-)?yaml)$/;

export interface Limits {
  readonly maxBytes: number;
  readonly maxChars: number;
  readonly timeoutMs: number;
  readonly maxAttachments: number;
}

export function limitsOf(kind: ReadableKind, { tools }: Config): Limits {
  const own = kind === 'document' ? undefined : tools.media[kind];
  return {
    maxBytes: own?.maxBytes ?? DEFAULTS[kind].maxBytes,
    maxChars: own?.maxChars ?? DEFAULTS[kind].maxChars,
    timeoutMs: (own?.timeoutSeconds ?? 60) * 1000,
    maxAttachments: own?.attachments.maxAttachments ?? 10,
  };
}

/** The type that the sender gave it, without parameters. Undefined if that says nothing. */
export function declaredTypeOf({ mimeType = '' }: Attachment): string | undefined {
  const type = mimeType.split(';')[0]!.trim().toLowerCase();
  return type && type !== 'application/octet-stream' ? type : undefined;
}

/** What an attachment claims to be. Undefined if that is nothing we could read, so that it is not downloaded. */
function readableKindOf(attachment: Attachment): ReadableKind | undefined {
  const { kind } = attachment;
  const type = declaredTypeOf(attachment);
  if (kind === 'audio' || type?.startsWith('audio/')) return 'audio';
  if (kind === 'image' || type?.startsWith('image/')) return 'image';
  return kind === 'document' && (!type || type === 'application/pdf' || TEXT_TYPE.test(type)) ? 'document' : undefined;
}

/** For each attachment, how it is to be read. Those past their kind's limit are `surplus`. */
export function planReading(
  attachments: readonly Attachment[],
  config: Config,
): (ReadableKind | 'surplus' | 'other')[] {
  const counts = { audio: 0, image: 0, document: 0 };
  return attachments.map((attachment) => {
    const kind = readableKindOf(attachment);
    if (!kind) return 'other';
    return ++counts[kind] > limitsOf(kind, config).maxAttachments ? 'surplus' : kind;
  });
}

/** Undefined if content of this type is not audio, or not an image, that a provider would take. */
export function extensionOf(kind: 'audio' | 'image', sniffedType: string | undefined): string | undefined {
  return sniffedType && EXTENSIONS[kind][sniffedType];
}

/** The models to try, in order. With none for images, the run's own model describes them if it can see. */
export function readersOf(kind: 'audio' | 'image', settings: Settings, runModel: string): ModelSettings[] {
  const models = (settings.config.tools.media[kind].models ?? []).flatMap(
    ({ provider, model }) => settings.model(`${provider}/${model}`) ?? [],
  );
  if (kind === 'audio') return models.filter(({ audioUrl }) => audioUrl);
  if (models.length > 0) return models.map((model) => ({ ...model, input: ['text', 'image'] }));
  const own = settings.model(runModel);
  return own?.input.includes('image') ? [own] : [];
}
