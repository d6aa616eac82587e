// Release 0.1.0 knows a message's `isWrapped` only as `metadata.wrapped`, and shares lanes with this one in a rollout.
// A wrapped message is therefore stored with both. No other file knows the older spelling.

interface Flagged {
  readonly isWrapped?: boolean;
  readonly metadata: Readonly<Record<string, string>>;
}

/** Gives a message that has either spelling the other one too. */
export function syncWrappedFlag<Message extends Flagged>(message: Message): Message {
  if (!message.isWrapped && message.metadata.wrapped !== 'true') return message;
  return { ...message, isWrapped: true, metadata: { ...message.metadata, wrapped: 'true' } };
}

/** The entries of `metadata` that the channel wrote. */
export function channelDetails(metadata: Flagged['metadata']): [name: string, value: string][] {
  return Object.entries(metadata).filter(([name]) => name !== 'wrapped');
}
