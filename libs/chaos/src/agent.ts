import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Piece, SeenMessage, SeenRequest } from '@turnlane/testing';
import { HEARTBEAT_CHAT, type Kind, PIECES, REPORT, writeMark } from './history.js';

/** Two pieces of a long answer do not fit in one message. */
export const MESSAGE_LENGTH = 200;
const FILLER = ' and so on'.repeat(12);
const STREAM_PAUSE_MS = 300;
const STOPPED = 'The user stopped your work';

interface Ask {
  readonly kind: Kind | 'task' | 'report';
  readonly chat: number;
  readonly place: number;
}

export function writeAsk({ kind, chat, place }: Ask): string {
  return `${kind}@${chat}@${place}`;
}

function readAsks(text: string): Ask[] {
  const asks = [...text.matchAll(/([a-z]+)@(-?\d+)@(\d+)/g)].map(([, kind, chat, place]) => ({
    kind: kind as Ask['kind'],
    chat: Number(chat),
    place: Number(place),
  }));
  // An announcement names the task as well as its result.
  return asks.filter(({ kind }) => PIECES[kind as Kind] !== 0 && (kind !== 'task' || text.includes('[Subagent task]')));
}

/** The scripted model. It answers from the prompt alone, so a message that is missing there or doubled shows in the chat. */
export class Agent {
  /** Takes the model's place while it is set. */
  trouble: ((proper: Answer) => Answer | Promise<Answer>) | undefined;
  #heartbeats = 0;

  answer(request: SeenRequest): Answer | Promise<Answer> {
    const proper = this.#properAnswer(request);
    return this.trouble?.(proper) ?? proper;
  }

  #properAnswer({ messages, lastUserText }: SeenRequest): Answer {
    if (lastUserText.includes('HEARTBEAT_OK'))
      return writeMark({ chat: HEARTBEAT_CHAT, place: this.#heartbeats++, piece: 0 });
    // Asked to go on after a break, it starts again from the top.
    const { unanswered, uncalled } = owedIn(lastUserText.includes('was cut off') ? messages.slice(0, -2) : messages);
    return uncalled.length > 0 ? uncalled.map(callFor) : write(unanswered);
  }
}

function owedIn(messages: readonly SeenMessage[]): { unanswered: Ask[]; uncalled: Ask[] } {
  // It does as it is told, and leaves what a user has stopped.
  const stop = messages.findLastIndex(({ text }) => text.includes(STOPPED));
  const open = messages
    .slice(Math.max(0, stop))
    .map(({ role, text }) => ({ role, text: text.slice(Math.max(0, text.lastIndexOf(STOPPED))) }))
    // This only stands between a tool's result and a message that steers the run.
    .filter(({ role, text }) => role !== 'assistant' || !text.includes('have not replied yet'));
  const since = (isEnd: (index: number) => boolean): Ask[] =>
    open
      .slice(open.findLastIndex(({ role }, index) => role === 'assistant' && isEnd(index)) + 1)
      .flatMap(({ role, text }) => (role === 'user' ? readAsks(text) : []));
  return {
    unanswered: since((index) => open[index + 1]?.role !== 'tool'),
    uncalled: since(() => true).filter(({ kind }) => kind === 'tool' || kind === 'spawn'),
  };
}

function callFor(ask: Ask): Piece {
  return ask.kind === 'tool'
    ? { tool: 'counter__count', args: { key: writeAsk(ask) } }
    : { tool: 'sessions_spawn', args: { task: writeAsk({ ...ask, kind: 'task' }) } };
}

async function* write(asks: readonly Ask[]): AsyncGenerator<Piece> {
  for (const { kind, chat, place } of asks) {
    if (kind === 'task') yield writeAsk({ kind: 'report', chat, place });
    else if (kind === 'report') yield `${writeMark({ chat, place, piece: REPORT })}\n\n`;
    else {
      for (let piece = 0; piece < PIECES[kind]; piece++) {
        yield `${writeMark({ chat, place, piece })}${kind === 'long' ? FILLER : ' it is.'}\n\n`;
        if (kind === 'streamed') await sleep(STREAM_PAUSE_MS);
      }
    }
  }
}
