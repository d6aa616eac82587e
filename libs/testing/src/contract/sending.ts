import { expect, it } from '@jest/globals';
import { type ChannelCapabilities, describeError } from '@turnlane/contracts';
import type { OutboundFile, OutboundPart, SendOutcome } from '@turnlane/contracts';
import type { ChannelFixture, Feature } from './fixture.js';
import { FILE_BYTES } from './inbound.js';

const PART: OutboundPart = { id: 'part-1', text: '1 < 2 & *so* on', formatted: false, last: true };
const FILE: OutboundFile = { id: 'file-1', name: 'a "b";c.pdf', mimeType: 'application/pdf', bytes: FILE_BYTES };
const SENT = { kind: 'sent', messageId: expect.stringMatching(/./) };

export function testSending(
  fixture: () => ChannelFixture,
  has: (feature: Feature) => boolean,
  { maxTextLength, files, edits, typingLastsMs }: ChannelCapabilities,
): void {
  const send = (part = PART): Promise<SendOutcome> => fixture().adapter.send(fixture().route, part);
  const file = files === 'images' ? { ...FILE, mimeType: 'image/png' } : FILE;
  const sendFile = async (): Promise<SendOutcome | undefined> => fixture().adapter.sendFile?.(fixture().route, file);
  const probe = async (): Promise<string | undefined> => fixture().adapter.probe?.(new AbortController().signal);
  const secrets = (): string[] => fixture().secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]);

  it('has the methods that it is said to have', () => {
    const methods = ['sendFile', 'edit', 'typing', 'download', 'probe'] as const;
    const expected = [files, edits, typingLastsMs, has('download'), has('probe')];
    expect(methods.filter((name) => name in fixture().adapter)).toEqual(methods.filter((_, index) => expected[index]));
  });

  it('shows unformatted text exactly as it is', async () => {
    expect(await send()).toEqual(SENT);
    expect(fixture().sentTexts()).toEqual([PART.text]);
  });

  it('fits the longest part in one message', async () => {
    const text = 'x'.repeat(maxTextLength);
    expect(await send({ ...PART, text, formatted: true })).toEqual(SENT);
    expect(fixture().sentTexts()).toEqual([text]);
  });

  if (has('rate-limit')) {
    it('asks for a retry when it is rate-limited, after any wait that the platform names', async () => {
      fixture().rateLimit?.(600);
      const outcome = await send();
      expect(outcome.kind).toBe('retry');
      if (has('retry-after')) expect(outcome.kind === 'retry' && outcome.afterMs).toBeGreaterThan(500_000);
      expect(fixture().sentTexts()).toEqual([]);
    });
  }

  it('asks for a retry when no connection opens', async () => {
    await fixture().goOffline();
    expect(await send()).toMatchObject({ kind: 'retry' });
    if (files) expect(await sendFile()).toMatchObject({ kind: 'retry' });
  });

  it('does not know the outcome when the answer is lost, and neither posts again nor asks to', async () => {
    fixture().loseNextAnswer();
    expect(await send()).toMatchObject({ kind: 'unknown' });
    expect((await fixture().adapter.settle?.(fixture().route, PART))?.kind).not.toBe('retry');
    expect(fixture().sentTexts()).toEqual([PART.text]);
  });

  it.each([
    [403, 'rejected'],
    [502, 'unknown'],
  ] as const)('reports a %i as %s, with its reason but no secret that it echoes', async (status, kind) => {
    fixture().failNextSend(status, `No entry for ${secrets().join(' ')}`);
    const outcome = await send();
    expect(outcome).toMatchObject({ kind, reason: expect.stringContaining('No entry') });
    for (const secret of secrets()) expect(JSON.stringify(outcome)).not.toContain(secret);
    expect(fixture().sentTexts()).toEqual([]);
  });

  if (files) {
    it('sends a file byte for byte', async () => {
      expect(await sendFile()).toEqual(SENT);
      expect(
        fixture()
          .sentFiles?.()
          .map((bytes) => Buffer.from(bytes)),
      ).toEqual([FILE_BYTES]);
    });
  }

  if (has('probe')) {
    it('tells its name while the platform answers, and a cause without secrets when it does not', async () => {
      expect(await probe()).toMatch(/./);
      await fixture().goOffline();
      const failure = probe();
      await expect(failure).rejects.toThrow(/./);
      for (const secret of secrets()) expect(await failure.catch(describeError)).not.toContain(secret);
    });
  }
}
