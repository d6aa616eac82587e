import { expect, it } from '@jest/globals';
import { MessagesEncoder } from './providers/anthropic/request.js';
import { completionEncoder } from './providers/openai/request.js';

const model = (input) => ({ id: 'm', ref: 'p/m', input, maxTokens: 100 });
const ENCODERS = {
  openai: (input) => completionEncoder(model(input), new URL('http://localhost')),
  anthropic(input) {
    const encoder = new MessagesEncoder(model(input));
    return (request) => encoder.encode(request);
  },
};

const bytes = Buffer.from('..first..second..third');
const pictured = (text, ...ranges) => ({
  role: 'user',
  text,
  pictures: ranges.map((range) => ({ mimeType: 'image/png', bytes: bytes.subarray(...range) })),
});
const talk = Array.from({ length: 19 }, (_, n) => ({ role: n % 2 ? 'user' : 'assistant', text: `línea ${n}` }));
const request = {
  system: '',
  tools: [],
  messages: [pictured('these €', [2, 7], [9, 15]), ...talk, pictured('and this', [17])],
};

/** The data of the images in a body, which must be JSON. */
function imagesIn(body) {
  const images = [];
  JSON.parse(body, (key, value) => {
    if (key === 'url' || key === 'data') images.push(atob(value.replace('data:image/png;base64,', '')));
    return value;
  });
  return images;
}

it.each(Object.entries(ENCODERS))('%s gets each image in its place, and only with vision', (_, encoderFor) => {
  const encode = encoderFor(['text', 'image']);
  expect(imagesIn(encode(request))).toEqual(['first', 'second', 'third']);
  expect(String(encode(request))).toMatch(/these €.*línea 18.*and this/);
  expect(imagesIn(encoderFor(['text'])(request))).toEqual([]);
});
