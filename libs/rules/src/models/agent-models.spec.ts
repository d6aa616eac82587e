import { expect, it } from '@jest/globals';
import { sampleSettings } from '@turnlane/testing';
import { paramsFor, windowFor } from './agent-models.js';

const settings = sampleSettings({
  models: { providers: { local: { params: { top_k: 1, seed: 1, min_p: 1, top_p: 1 } } } },
  agents: {
    defaults: { params: { seed: 2, min_p: 2, top_p: 2 }, models: { 'local/main': { params: { min_p: 3, top_p: 3 } } } },
    entries: { own: { params: { top_p: 4, streaming: false }, contextTokens: 9000 } },
  },
});
const [agent, model] = [settings.agent('own'), settings.model('local/main')];

it('takes each parameter from the narrowest scope that has it, and warns of one with no effect', () => {
  expect(paramsFor(agent, model, settings).extra).toEqual({ top_k: 1, seed: 2, min_p: 3, top_p: 4 });
  expect(settings.notices.warnings).toEqual([expect.stringContaining('no effect: streaming.')]);
});

it("uses no more of a window than the agent's limit, or than the server has", () => {
  expect([windowFor(agent, model), windowFor(agent, model, 4096)]).toEqual([9000, 4096]);
});
