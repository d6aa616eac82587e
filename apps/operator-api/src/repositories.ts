import type { Provider } from '@nestjs/common';
import { Database, Records, Store } from '@turnlane/store';

interface RepositoryToken<Name extends keyof Store> {
  new (): Store[Name];
}

/** The store does not export its repository classes, so a class with the same type stands for each one in Nest. */
function tokenOf<Name extends keyof Store>(): RepositoryToken<Name> {
  return class {} as RepositoryToken<Name>;
}

export class Answers extends tokenOf<'answers'>() {}
export class Approvals extends tokenOf<'approvals'>() {}
export class Children extends tokenOf<'children'>() {}
export class ConfigVersions extends tokenOf<'configVersions'>() {}
export class DeadLetters extends tokenOf<'deadLetters'>() {}
export class Decisions extends tokenOf<'decisions'>() {}
export class Erasure extends tokenOf<'erasure'>() {}
export class Heartbeats extends tokenOf<'heartbeats'>() {}
export class MessageRecords extends tokenOf<'messageRecords'>() {}
export class MovedConversations extends tokenOf<'movedConversations'>() {}
export class Pairings extends tokenOf<'pairings'>() {}
export class SessionControls extends tokenOf<'sessionControls'>() {}
export class SessionDirectory extends tokenOf<'sessionDirectory'>() {}
export class Sessions extends tokenOf<'sessions'>() {}
export class Takeovers extends tokenOf<'takeovers'>() {}
export class Usage extends tokenOf<'usage'>() {}
export class Workspaces extends tokenOf<'workspaces'>() {}

const TOKENS = {
  answers: Answers,
  approvals: Approvals,
  children: Children,
  configVersions: ConfigVersions,
  database: Database,
  deadLetters: DeadLetters,
  decisions: Decisions,
  erasure: Erasure,
  heartbeats: Heartbeats,
  messageRecords: MessageRecords,
  movedConversations: MovedConversations,
  pairings: Pairings,
  sessionControls: SessionControls,
  sessionDirectory: SessionDirectory,
  sessions: Sessions,
  takeovers: Takeovers,
  usage: Usage,
  workspaces: Workspaces,
};

/** Lets a controller inject only the repositories that it uses. */
export const REPOSITORIES: Provider[] = [
  { provide: Records, useExisting: Store },
  ...Object.entries(TOKENS).map(([name, provide]) => ({
    provide,
    inject: [Store],
    useFactory: (store: Store) => store[name as keyof typeof TOKENS],
  })),
];
