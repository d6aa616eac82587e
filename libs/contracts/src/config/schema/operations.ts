import { z } from 'zod';
import {
  amount,
  count,
  decimal,
  flag,
  marked,
  names,
  name,
  positive,
  secret,
  secretMap,
  section,
  url,
} from './fields.js';

const cost = amount.default(0).describe("Cost allowed a day, in the unit of the models' prices. 0 is no limit.");
const tokensPerDay = 'Tokens allowed a day. 0 is no limit.';
const unlimitedBudget = section({ tokens: count.default(0).describe(tokensPerDay), cost });
const cidr = marked(z.union([z.cidrv4(), z.cidrv6()]), { expected: 'a CIDR range such as 10.0.0.0/8' });

export const operationsShape = {
  env: section({
    vars: secretMap.default({}).describe('Variables for `${NAME}` and the shortcuts, where the environment has none.'),
  }),
  gateway: section({
    auth: section({
      token: secret.optional().describe("The operator's token, for the API, command line and control UI."),
    }),
    controlUi: section({ enabled: flag.default(true).describe('Serve the control UI.') }),
    jaegerUrl: url.optional().describe("Jaeger's address in a browser, for links to traces."),
  }),
  logging: section({
    level: z
      .enum(['silent', 'fatal', 'error', 'warn', 'info', 'debug', 'trace'])
      .default('info')
      .describe('Least severe level that is logged.'),
  }),
  limits: section({
    senderTurnsPerMinute: count.default(30).describe('Turns that one sender may start in a minute. 0 is no limit.'),
    daily: section({
      sender: section({ tokens: count.default(2_000_000).describe(tokensPerDay), cost }),
      session: unlimitedBudget,
      agent: unlimitedBudget,
    }),
  }),
  network: section({
    ssrfPolicy: section({
      hostnameAllowlist: names
        .default([])
        .describe('Private hosts that may be fetched. Providers and channels need no entry.'),
      allowedCidrs: z.array(cidr).default([]).describe('Private ranges that may be fetched.'),
      dangerouslyAllowPrivateNetwork: flag.default(false).describe('Allow every private address.'),
      trustProxy: flag
        .default(false)
        .describe('Let the outbound proxy resolve names. It must refuse private addresses itself.'),
    }),
  }),
  media: section({
    ttlHours: decimal(1).default(168).describe('How long attachments and speech are kept.'),
    s3: z
      .object({
        url: url.describe('Address of an S3-compatible bucket, with any prefix. Without `s3`, files are in Postgres.'),
        region: name.default('us-east-1').describe('The region that requests are signed for.'),
        accessKeyId: name.describe('A key that may put, get and delete objects there.'),
        secretAccessKey: secret.describe("That key's secret."),
      })
      .optional(),
  }),
  takeover: section({
    idleMinutes: positive.default(60).describe("An operator's silence after which the agent takes a chat back."),
    tool: flag.default(false).describe('Let the agent hand a chat to a person.'),
  }),
  retention: section({
    decisionDays: count.default(14).describe('How long the record of what became of each message is kept.'),
    transcriptDays: count.default(0).describe('How long transcripts are kept. 0 is for ever.'),
  }),
};
