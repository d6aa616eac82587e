import type { TopUsageQuery, TopUsageRow, UsageFigures, UsageRow } from '@turnlane/contracts/operator';
import { ChartColumn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useRoute } from '../api/queries.js';
import { Chart, type Series } from '../ui/chart.js';
import { formatCost, formatCount } from '../ui/format.js';
import { Facts, Page, Section } from '../ui/page.js';
import { Empty, Loaded } from '../ui/states.js';
import { Table } from '../ui/table.js';

const DAY_MS = 24 * 60 * 60_000;
const REFRESH_MS = 30_000;

type Measure = 'calls' | 'input' | 'output' | 'cached' | 'cost';

const total = (rows: UsageFigures[], measure: Measure): number =>
  rows.reduce((sum, row) => sum + (row[measure] ?? 0), 0);
const countOf = (measure: Measure) => (rows: UsageFigures[]) => formatCount(total(rows, measure));
const isPriced = (rows: UsageFigures[]): boolean => rows.some(({ cost }) => cost !== null);
const costOf = (rows: UsageFigures[]): string => (isPriced(rows) ? formatCost(total(rows, 'cost')) : 'No price');

const FIGURES = {
  Cost: costOf,
  'Model calls': countOf('calls'),
  'Tokens in': countOf('input'),
  'Of those, cached': countOf('cached'),
  'Tokens out': countOf('output'),
};

export function UsagePage(): ReactNode {
  const [days, setDays] = useState(30);
  const period = (
    <select aria-label="Period" value={days} onChange={({ target }) => setDays(Number(target.value))}>
      {[7, 30, 90].map((count) => (
        <option key={count} value={count}>
          Last {count} days
        </option>
      ))}
    </select>
  );
  return (
    <Page title="Usage" lead="Every paid call, by UTC day." actions={period}>
      <Loaded query={useRoute<UsageRow[]>(`usage?days=${days}`, REFRESH_MS)}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty icon={ChartColumn} title="No model was called in this period">
              Tokens and cost appear here once an agent has answered.
            </Empty>
          ) : (
            <Report rows={rows} dayCount={days} />
          )
        }
      </Loaded>
    </Page>
  );
}

function Report({ rows, dayCount }: { rows: UsageRow[]; dayCount: number }): ReactNode {
  const days = Array.from({ length: dayCount }, (_, ago) => new Date(Date.now() - ago * DAY_MS)).reverse();
  const labels = days.map((day) => day.toLocaleDateString([], { month: 'short', day: 'numeric', timeZone: 'UTC' }));
  const byModel = (...measures: Measure[]): Series[] =>
    [...Map.groupBy(rows, ({ model }) => model)].map(([name, own]) => ({
      name,
      values: days.map((date) => {
        const ofDay = own.filter(({ day }) => date.toISOString().startsWith(day));
        return measures.reduce((sum, measure) => sum + total(ofDay, measure), 0);
      }),
    }));

  return (
    <>
      <div className="card totals">
        <Facts of={Object.fromEntries(Object.entries(FIGURES).map(([label, figure]) => [label, figure(rows)]))} />
      </div>
      <div className="charts">
        {isPriced(rows) && (
          <Chart title="Cost" kind="bars" labels={labels} series={byModel('cost')} format={formatCost} />
        )}
        <Chart title="Tokens" kind="bars" labels={labels} series={byModel('input', 'output')} format={formatCount} />
      </div>
      <Section title="By agent and model">
        <Table
          rows={[...Map.groupBy(rows, ({ agentId, model }) => `${agentId} ${model}`).values()]}
          words={{ Agent: ([first]) => first!.agentId, Model: ([first]) => first!.model }}
          figures={FIGURES}
        />
      </Section>
      <Largest title="By purpose" heading="Purpose" by="purpose" days={dayCount} />
      <Largest title="Largest senders" heading="Sender" by="sender" days={dayCount} />
      <Largest title="Largest sessions" heading="Session" by="session" days={dayCount} />
    </>
  );
}

function Largest({
  title,
  heading,
  by,
  days,
}: { title: string; heading: string } & Omit<TopUsageQuery, 'limit'>): ReactNode {
  return (
    <Section title={title}>
      <Loaded query={useRoute<TopUsageRow[]>(`usage/top?by=${by}&days=${days}`, REFRESH_MS)}>
        {(rows) => (
          <Table rows={rows.map((row) => [row])} words={{ [heading]: ([row]) => row!.name }} figures={FIGURES} />
        )}
      </Loaded>
    </Section>
  );
}
