/** What `--without` takes out of the built code: a text in it, and what stands in its place. */
export const SAFEGUARDS = {
  fencing: [
    ['AND s.epoch = g.epoch', ''],
    ['session?.epoch !== transcript.session.epoch', 'false'],
  ],
  dedup: [['#${message.messageId}', '#${receiptId}']],
  sweep: [['() => this.#sweep()', 'async () => {}']],
} as const;

export type Safeguard = keyof typeof SAFEGUARDS;
