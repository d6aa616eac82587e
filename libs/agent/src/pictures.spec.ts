import { expect, it } from '@jest/globals';
import { completionEncoder } from './providers/completions/request.js';

const encoderFor = (input) => completionEncoder({ id: 'm', ref: 'p/m', input });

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
  params: {},
  messages: [pictured('these €', [2, 7], [9, 15]), ...talk, pictured('and this', [17])],
};

/** The data of the images in a body, which must be JSON. */
function imagesIn(body) {
  const images = [];
  JSON.parse(body, (key, value) => {
    if (key === 'url') images.push(atob(value.replace('data:image/png;base64,', '')));
    return value;
  });
  return images;
}

it('a body has each image in its place, and only with vision', () => {
  const encode = encoderFor(['text', 'image']);
  expect(imagesIn(encode(request))).toEqual(['first', 'second', 'third']);
  expect(String(encode(request))).toMatch(/these €.*línea 18.*and this/);
  expect(imagesIn(encoderFor(['text'])(request))).toEqual([]);
});
