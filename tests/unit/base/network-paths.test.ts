import { expect, test } from 'vitest';
import { isOnAnotherHost } from '../../../src/base/files.ts';

test.each([
  ['\\\\other\\share\\run.js', 'C:\\project', true],
  ['\\\\other\\share\\run.js', '\\\\files\\team\\project', true],
  ['\\\\FILES\\team\\tools\\run.js', '\\\\files\\team\\project', false],
  ['//other/share/.env', 'C:\\project', true],
  ['//files/team/.env', '\\\\files\\team\\project', false],
  ['D:\\tools\\run.js', 'C:\\project', false],
  ['/opt/run.js', '/project', false],
])('looking at %s from %s would contact another host: %s', (file, workspace, expected) => {
  expect(isOnAnotherHost(file, workspace)).toBe(expected);
});
