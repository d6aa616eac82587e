import { expect, it } from '@jest/globals';
import { errors } from 'undici';
import { networkFailure, responseFailure, streamFailure } from './failures.js';

it.each([
  [{ 'retry-after-ms': '250', 'retry-after': '1' }, 250],
  [{ 'retry-after': '1.5' }, 1500],
  [{ 'retry-after': '0' }, undefined],
  [{ 'retry-after': 'soon' }, undefined],
  [{ 'retry-after': 'Wed, 21 Oct 2015 07:28:00 GMT' }, undefined],
])('reads the wait in %j as %s', (headers, retryAfterMs) => {
  expect(responseFailure(429, headers, '').retryAfterMs).toBe(retryAfterMs);
});

it('reads a Retry-After date as the time left until then', () => {
  const date = new Date(Date.now() + 3_600_000).toUTCString();
  expect(responseFailure(429, { 'retry-after': date }, '').retryAfterMs / 3_600_000).toBeCloseTo(1, 1);
});

it.each([
  [{ type: 'rate_limit_error' }, 'rate_limit'],
  [{ code: 402 }, 'billing'],
  [{ type: 'invalid_request_error', code: 'context_length_exceeded' }, 'context_overflow'],
  [{ type: 'invalid_request_error' }, 'refused'],
])('classifies %j inside a stream as %s', (error, kind) => {
  expect(streamFailure(JSON.stringify(error)).kind).toBe(kind);
});

it.each([
  [400, 'The input token count (2600) exceeds the maximum number of tokens allowed (2250).', 'context_overflow'],
  [429, 'Request too large for gpt-6-sol on tokens per min (TPM): Limit 30000, Requested 41000.', 'context_overflow'],
  [429, 'Too many tokens, please wait before trying again.', 'rate_limit'],
  [400, 'API key not valid. Please pass a valid API key.', 'credentials'],
  [400, 'Your credit balance is too low to access the API.', 'billing'],
  [403, 'This model requires moderation. Your input was flagged for "harassment".', 'declined'],
  [400, '{"error":{"code":"content_filter"}}', 'declined'],
  [403, 'Content violates usage guidelines. Failed check: SAFETY_CHECK_TYPE_BIO', 'declined'],
  [429, 'Extra usage is required for long context requests.', 'context_overflow'],
  [400, 'You have reached your specified API usage limits.', 'billing'],
  [400, 'Budget has been exceeded! Current cost: 10.2, Max budget: 10', 'billing'],
  [498, 'capacity_exceeded', 'overloaded'],
])('classifies %i %s as %s', (status, body, kind) => {
  expect(responseFailure(status, {}, body).kind).toBe(kind);
});

it('reads the wait that Google names in its body', () => {
  expect(responseFailure(429, {}, '{"details":[{"retryDelay": "37s"}]}').retryAfterMs).toBe(37_000);
});

it.each([errors.HeadersTimeoutError, errors.BodyTimeoutError])('tells silence from a lost connection', (Silence) => {
  expect(networkFailure(new Silence(), true).kind).toBe('timeout');
});
