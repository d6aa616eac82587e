import type { Status } from '@turnlane/contracts/operator';
import type { Command } from 'commander';
import { callOperator } from '../operator-client.js';
import { duration, JSON_OPTION, type OutputOptions, print, table } from '../terminal.js';

export function addStatus(program: Command): void {
  program
    .command('status')
    .description(
      'show the live replicas, the backlog of each lane, failing models and the version of the configuration',
    )
    .option(...JSON_OPTION)
    .action(async (options: OutputOptions) => {
      const status = await callOperator<Status>('GET', ['status']);
      const services = status.services.map(({ name, replicas }) => ({
        SERVICE: name,
        REPLICAS: replicas.length,
        CONFIG: [...new Set(replicas.map(({ configVersion }) => configVersion))].join(', ') || '-',
        HOSTS: [...new Set(replicas.map(({ host }) => host))].join(', ') || '-',
      }));
      const lanes = status.lanes.map(({ name, backlog, oldestMs }) => ({
        LANE: name,
        BACKLOG: backlog,
        OLDEST: oldestMs === null ? '-' : duration(oldestMs),
      }));
      const models = status.models.map(({ model, state, cause, since, detail }) => ({
        MODEL: model,
        STATE: state,
        CAUSE: cause,
        FOR: duration(Date.now() - Date.parse(since)),
        DETAIL: detail,
      }));
      const version = `The configuration is at version ${status.configVersion}.`;
      print(
        options,
        status,
        [table(services, ''), table(lanes, ''), table(models, 'No model is known to be failing.'), version].join(
          '\n\n',
        ),
      );
    });
}
