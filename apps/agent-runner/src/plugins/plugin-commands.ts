import { Injectable } from '@nestjs/common';
import type { PluginCommandContext } from '@turnlane/contracts';
import { LiveSettings, Logger, Plugins, runPluginCode } from '@turnlane/runtime';
import { z } from 'zod';
import { WebFiles } from '../media/web-files.js';
import { isTransient } from '../core/supervision.js';
import { hasStarted, markStarted } from '../tasks/started.js';
import { CarriesOut, type TaskContext, type TaskHandler, type TaskReply } from '../tasks/task-handler.js';

const DOWNLOAD_LIMIT_MS = 30_000;

const resultSchema = z
  .object({
    text: z.string().optional(),
    mediaUrl: z.url({ protocol: /^https?$/ }).optional(),
    isError: z.boolean().optional(),
  })
  .default({});

/** Calls a plugin's command once at most, since nothing says that it is safe to repeat. */
@Injectable()
@CarriesOut('plugin')
export class PluginCommands implements TaskHandler<'plugin'> {
  constructor(
    private readonly plugins: Plugins,
    private readonly settings: LiveSettings,
    private readonly files: WebFiles,
    private readonly log: Logger,
  ) {}

  async carryOut(task: TaskContext<'plugin'>): Promise<TaskReply | undefined> {
    const { lane, entry } = task;
    const { name } = task.work;
    const found = this.plugins.commands.find(({ command }) => command.name === name);
    if (!found) return `/${name} is no longer available.`;
    if (hasStarted(lane, entry, name)) return `/${name} was interrupted by a restart, and may not have finished.`;
    await markStarted(lane, entry, name);

    const { pluginId, command } = found;
    const about = { plugin: pluginId, command: name };
    try {
      const call = (signal: AbortSignal): unknown => command.handler(this.#contextOf(task, signal));
      const { text, mediaUrl, isError } = resultSchema.parse(await runPluginCode(pluginId, call, lane.signal));
      if (isError) this.log.warn(about, "A plugin's command reported an error");
      if (text) await task.say('text', { text, isMarkdown: true, hasMore: mediaUrl !== undefined });
      return mediaUrl && (await this.#fileOrLink(task, mediaUrl));
    } catch (error) {
      if (isTransient(error)) throw error;
      lane.signal.throwIfAborted();
      this.log.error({ ...about, err: error }, "A plugin's command failed");
      return `/${name} failed. The details are in the log.`;
    }
  }

  async #fileOrLink({ message, sessionKey, lane }: TaskContext<'plugin'>, url: string): Promise<TaskReply> {
    const signal = AbortSignal.any([lane.signal, AbortSignal.timeout(DOWNLOAD_LIMIT_MS)]);
    try {
      return {
        text: '',
        file: await this.files.fetch({ settings: this.settings.current, sessionKey }, url, message, signal),
      };
    } catch (error) {
      this.log.warn({ sessionKey, err: error }, "A command's file is sent as a link");
      return url;
    }
  }

  #contextOf({ work, message, sessionKey }: TaskContext<'plugin'>, signal: AbortSignal): PluginCommandContext {
    const { channel, accountId, senderId, from, threadId, text } = message;
    return {
      channel,
      accountId,
      senderId,
      from,
      messageThreadId: threadId,
      sessionKey,
      isAuthorizedSender: work.isAuthorised,
      args: work.args || undefined,
      commandBody: text,
      config: structuredClone(this.settings.current.config),
      signal,
    };
  }
}
