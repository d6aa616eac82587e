import { AllowedCommands } from './access/allowed-commands.js';
import { Answers } from './messages/answers.js';
import { Approvals } from './access/approvals.js';
import { ChannelState } from './channels/channel-state.js';
import { Children } from './sessions/children.js';
import { CommandResults } from './messages/command-results.js';
import { ConfigVersions } from './configuration/config-versions.js';
import type { Database, Queries } from './database/database.js';
import { DeadLetters } from './messages/dead-letters.js';
import { Decisions } from './messages/decisions.js';
import { FocusBindings, focusFollower } from './sessions/focus-bindings.js';
import { Erasure } from './sessions/erasure.js';
import { type Grant, grantChecker, Grants } from './access/grants.js';
import { Heartbeats } from './sessions/heartbeats.js';
import { Ledger } from './usage/ledger.js';
import { Media } from './messages/media.js';
import { MessageRecords } from './messages/message-records.js';
import { MovedConversations } from './channels/moved-conversations.js';
import { PendingHistory } from './messages/pending-history.js';
import { Takeovers } from './sessions/takeovers.js';
import { Usage } from './usage/usage.js';
import { Workspaces } from './configuration/workspaces.js';
import { Pairings } from './access/pairings.js';
import { SeenMessages } from './messages/seen-messages.js';
import { SessionControls } from './sessions/session-controls.js';
import { SessionDirectory } from './sessions/session-directory.js';
import { Sessions } from './sessions/sessions.js';
import { ShellJobs } from './access/shell-jobs.js';

/** The repositories that can share a transaction. */
export class Records {
  readonly allowedCommands: AllowedCommands;
  readonly approvals: Approvals;
  readonly children: Children;
  readonly commandResults: CommandResults;
  readonly configVersions: ConfigVersions;
  readonly deadLetters: DeadLetters;
  readonly focusBindings: FocusBindings;
  readonly erasure: Erasure;
  readonly grants: Grants;
  readonly heartbeats: Heartbeats;
  readonly messageRecords: MessageRecords;
  readonly pairings: Pairings;
  readonly sessionControls: SessionControls;
  readonly takeovers: Takeovers;
  readonly sessionDirectory: SessionDirectory;
  readonly shellJobs: ShellJobs;
  readonly usage: Usage;

  constructor(private readonly queries: Queries) {
    this.allowedCommands = new AllowedCommands(queries);
    this.approvals = new Approvals(queries);
    this.children = new Children(queries);
    this.commandResults = new CommandResults(queries);
    this.configVersions = new ConfigVersions(queries);
    this.deadLetters = new DeadLetters(queries);
    this.focusBindings = new FocusBindings(queries);
    this.erasure = new Erasure(queries);
    this.grants = new Grants(queries);
    this.heartbeats = new Heartbeats(queries);
    this.messageRecords = new MessageRecords(queries);
    this.pairings = new Pairings(queries);
    this.sessionControls = new SessionControls(queries);
    this.takeovers = new Takeovers(queries);
    this.sessionDirectory = new SessionDirectory(queries);
    this.shellJobs = new ShellJobs(queries);
    this.usage = new Usage(queries);
  }

  transaction<Result>(work: (records: Records) => Promise<Result>): Promise<Result> {
    return this.queries.transaction((queries) => work(new Records(queries)));
  }
}

/** Everything in Postgres. What it adds to `Records` is on every turn's path: batched, and never in a transaction. */
export class Store extends Records {
  readonly answers: Answers;
  readonly channelState: ChannelState;
  readonly decisions: Decisions;
  readonly ledger: Ledger;
  readonly media: Media;
  readonly movedConversations: MovedConversations;
  readonly pendingHistory: PendingHistory;
  readonly workspaces: Workspaces;
  readonly seenMessages: SeenMessages;
  readonly sessions: Sessions;
  readonly followFocus: ReturnType<typeof focusFollower>;
  readonly hasGrant: (grant: Grant) => Promise<boolean>;

  constructor(
    readonly database: Database,
    onLedgerLoss: (error: unknown) => void = () => {},
  ) {
    super(database);
    this.answers = new Answers(database);
    this.channelState = new ChannelState(database);
    this.decisions = new Decisions(database);
    this.ledger = new Ledger(database, onLedgerLoss);
    this.media = new Media(database);
    this.movedConversations = new MovedConversations(database);
    this.pendingHistory = new PendingHistory(database);
    this.workspaces = new Workspaces(database);
    this.seenMessages = new SeenMessages(database);
    this.sessions = new Sessions(database, this.ledger);
    this.followFocus = focusFollower(database);
    this.hasGrant = grantChecker(database);
  }

  /** Each is an instance of a class of its own, by which a service can ask for it alone. */
  get repositories(): object[] {
    return [...new Set(Object.values(this))].filter((member): member is object => typeof member === 'object');
  }
}
