import { expect, it } from '@jest/globals';
import { Admission } from './admission.js';

it('has no room while the event loop runs late, and has it again afterwards', async () => {
  const admission = new Admission(5, 1000);
  const rooms = [];
  const reopened = new Promise((resolve) =>
    admission.watch((isOpen) => rooms.push(admission.room) && isOpen && resolve()),
  );
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  await reopened;
  admission.close();
  expect(rooms).toEqual([0, 5]);
});
