import { describe, expect, it } from '@jest/globals';
import { filterReply, ReplyFilter } from './reply-filter.js';

/** The text that comes out after each delta, and at the end. */
function stream(...deltas) {
  const filter = new ReplyFilter();
  return [...deltas.map((delta) => filter.push(delta).text), filter.end().text];
}

describe('silence', () => {
  it.each([
    'NO_REPLY',
    ' no_reply\n',
    'HEARTBEAT_OK',
    'HEARTBEAT_OK NO_REPLY',
    '<think>hm</think>\nNO_REPLY',
    'Not for me.\n</think>\n\nNO_REPLY',
    '[[reply_to_current]] NO_REPLY',
  ])('is what %j means', (reply) => {
    expect(filterReply(reply)).toMatchObject({ text: '', silent: true });
  });

  it('is not what an empty reply means', () => {
    expect(filterReply('<think>hm</think> ')).toMatchObject({ text: '', silent: false });
  });

  it.each([
    ['The backup finished.\n\nNO_REPLY', 'The backup finished.', false],
    ['No_Reply \r\nDone.', 'Done.', false],
    ['HEARTBEAT_OK: disk is full', 'disk is full', true],
    ['All well. HEARTBEAT_OK.\n', 'All well.', true],
  ])('takes the token off %j', (reply, text, heartbeatOk) => {
    expect(filterReply(reply)).toMatchObject({ text, heartbeatOk, silent: false });
  });

  it('shows no fragment of a token, and releases one that becomes a word', () => {
    expect(stream('NO', '_RE', 'PLY')).toEqual(['', '', '', '']);
    expect(stream('NO', 'T today.')).toEqual(['', 'NOT today.', '']);
    expect(stream('Done.\nNO_', 'REPLY')).toEqual(['Done.', '', '']);
    expect(stream('No')).toEqual(['', 'No']);
  });
});

describe('reasoning', () => {
  it.each([
    ['<think>lost</think>Hello.', 'Hello.', 'lost'],
    ['<Thinking> a </Thinking>\n\nHi <thought>b</thought>there', 'Hi there', ' a \nb'],
    ['</think>Hi again.', 'Hi again.', ''],
    ['<think>\nI was cut off', '', '\nI was cut off'],
    ['<think> the user is', '', ' the user is'],
    ['One moment.\n<think>\nI was cut off', 'One moment.', '\nI was cut off'],
    ['Sure. <think>Or is it', 'Sure.', 'Or is it'],
    ['<think> seems lost</think>Hello.', 'Hello.', ' seems lost'],
    ['The user is lost.\n</think>\n\nHello.', 'Hello.', 'The user is lost.\n'],
    ['Hello.</think>', 'Hello.', ''],
    ['It ends at [</think>] here.', 'It ends at [] here.', ''],
    ['<think>a</think>One.</think> Two.', 'One. Two.', 'a'],
    ['<think>one ` and\n```\n</think>Run `ls`.', 'Run `ls`.', 'one ` and\n```\n'],
    ['<think>is `</think>` a tag?</think>Yes.', 'Yes.', 'is `</think>` a tag?'],
    ['A stray ` here\n\n<think>x</think>ok `a`', 'A stray ` here\n\nok `a`', 'x'],
    ['The <think> element.\n<think>x</think>Done', 'The <think> element.\nDone', 'x'],
  ])('is taken out of %j', (reply, text, reasoning) => {
    expect(filterReply(reply)).toMatchObject({ text, reasoning });
  });

  it('is hidden when its tags are cut across deltas', () => {
    expect(stream('<thi', 'nk>user seems lost</th', 'ink>Hello.')).toEqual(['', '', 'Hello.', '']);
  });

  it('streams as it comes', () => {
    expect(new ReplyFilter().push('<think>the first step')).toEqual({ text: '', reasoning: 'the first step' });
  });
});

describe('reply tags', () => {
  it.each([
    ['[[reply_to_current]] Yes', 'current'],
    ['Yes [[ reply_to: 17.5 ]] [[reply_to:9]]', { id: '17.5' }],
  ])('pick the quoted message in %j', (reply, replyTo) => {
    expect(filterReply(reply)).toMatchObject({ text: 'Yes', replyTo });
  });
});

describe('text for the reader', () => {
  it.each([
    'NO_REPLY is the token, so answer NO_REPLY',
    'one\nNO_REPLY\ntwo',
    'The HEARTBEAT_OK token, or HEARTBEAT_OKAY',
    'Models emit <think> before they reason, and the rest follows.',
    '<think> is a tag.',
    'Tags:\n<think> opens it\n<thought> - the same\n1. <think> too\n**<think>**',
    'End it with </think> and go on.',
    'It goes between <think> and </think>, as in <think>...</think>.',
    'The <think> element ends at `</think>`.',
    'Use `<think>a</think>` or `` ` [[reply_to_current]] ``',
    '- Like so:\n  ~~~\n  <think>a</think>\n  [[reply_to:1]]\n  ~~~',
    '```\nNO_REPLY',
    '  - indented [[wiki]] a < b <thin',
  ])('is left alone: %j', (reply) => {
    expect(filterReply(reply)).toEqual({ text: reply, reasoning: '', silent: false, heartbeatOk: false });
  });

  it('is not held back', () => {
    expect(stream('Say no', ' to `a<b` [x]', ' <t', 'd>')).toEqual(['Say no', ' to `a<b` [x]', '', ' <td>', '']);
  });
});
