import { expect, it } from '@jest/globals';
import { findSkills, skillFile } from './skills.js';

const files = (entries) => new Map(Object.entries(entries));

it.each([
  ['plain values', '---\nname: brew\ndescription: Makes tea.\n---\nBoil.', 'brew', 'Makes tea.'],
  ['Windows text', '\uFEFF---\r\nname: brew\r\ndescription: "Makes: tea."\r\n---\r\nBoil.', 'brew', 'Makes: tea.'],
  ['a folded value', '---\ndescription: >-\n  Makes\n\n  tea.\nname: Brew it\n---\nBoil.', 'Brew-it', 'Makes tea.'],
  ['a bare colon', '---\ndescription: Use when: thirsty,\n  or cold\n---\nBoil.', 'tea', 'Use when: thirsty, or cold'],
  ['a leading bracket', '---\nname: 2048\ndescription: [beta] Tea\n---\nBoil.', '2048', '[beta] Tea'],
  ['broken metadata', '---\nmetadata: {"a":\n  name: other\ndescription: Tea\n---\nBoil.', 'tea', 'Tea'],
  ['no front matter', 'Boil.', 'tea', ''],
])('reads a skill with %s', (_, text, name, description) => {
  expect(findSkills([files({ 'skills/tea/SKILL.md': text })], { entries: {} })).toMatchObject([
    { name, description, instructions: 'Boil.', isManual: false },
  ]);
});

it("prefers the workspace's skill, and shows no file of one that is off or hidden by another", () => {
  const workspace = files({ 'skills/tea/SKILL.md': 'Ours.', 'skills/teapot.md': 'No.', 'skills/gin/SKILL.md': 'Off.' });
  const extra = files({
    'skills/tea/SKILL.md': 'Theirs.',
    'skills/tea/more.md': 'Theirs.',
    'skills/hot/cocoa/SKILL.md': '---\ndisable-model-invocation: true\n---',
    'skills/hot/cocoa/milk.md': 'Warm.',
  });

  const skills = findSkills([workspace, extra], { entries: { gin: { enabled: false } } });

  expect(skills).toMatchObject([
    { name: 'cocoa', isManual: true },
    { name: 'tea', instructions: 'Ours.' },
  ]);
  const readable = [...workspace.keys(), ...extra.keys()].flatMap((path) => skillFile(skills, path) ?? []);
  expect(readable).toEqual(['Ours.', 'Ours.', expect.stringContaining('disable'), 'Warm.']);
});
