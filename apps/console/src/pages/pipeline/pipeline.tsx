import type { Sample, Status } from '@turnlane/contracts/operator';
import type { ReactNode } from 'react';
import { useRoute } from '../../api/queries.js';
import { Page, Section } from '../../ui/page.js';
import { Loaded } from '../../ui/states.js';
import { Table } from '../../ui/table.js';
import { Time } from '../../ui/time.js';
import { History } from './history.js';
import { StagePicture } from './stage-picture.js';

const SAMPLE_PERIOD_MS = 10_000;

export function PipelinePage(): ReactNode {
  const history = useRoute<Sample[]>('status/history', SAMPLE_PERIOD_MS);
  return (
    <Page title="Pipeline" lead="The four stages that every message passes through.">
      <Loaded query={useRoute<Status>('status')}>
        {(status) => (
          <>
            {status.models.length > 0 && <TroubledModels {...status} />}
            <StagePicture status={status} samples={history.data ?? []} />
            <Loaded query={history}>{(samples) => <History samples={samples} />}</Loaded>
            <Processes {...status} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function TroubledModels({ models }: Status): ReactNode {
  return (
    <Section title="Models in trouble">
      <Table
        rows={models}
        words={{
          Model: ({ model }) => model,
          State: ({ state, cause }) => `${state} (${cause})`,
          Detail: ({ detail }) => detail,
        }}
        figures={{ Since: ({ since }) => <Time at={since} /> }}
      />
    </Section>
  );
}

function Processes({ services }: Status): ReactNode {
  const byId = new Map(services.flatMap(({ replicas }) => replicas).map((replica) => [replica.id, replica]));
  return (
    <Section title="Processes">
      <Table
        rows={[...byId.values()]}
        words={{ Host: ({ host }) => host, Services: (replica) => replica.services.join(', ') }}
        figures={{
          PID: ({ pid }) => pid,
          Configuration: ({ configVersion }) => `v${configVersion}`,
          Started: ({ startedAt }) => <Time at={startedAt} />,
        }}
      />
    </Section>
  );
}
