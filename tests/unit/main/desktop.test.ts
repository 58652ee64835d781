import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { argumentsFor, readLaunchArguments } from '../../../src/main/launch-arguments.ts';
import { proxyUrlOf } from '../../../src/main/system-proxy.ts';
import { fitInto } from '../../../src/main/window-state.ts';

const place = fc.integer({ min: -5000, max: 5000 });
const size = fc.integer({ min: 1, max: 5000 });
const bounds = fc.record({ x: place, y: place, width: size, height: size });

test('a remembered window always ends up wholly on its screen, and one that is there already stays put', async () => {
  await fc.assert(
    fc.property(bounds, bounds, (area, saved) => {
      const fitted = fitInto(area, saved);
      expect(fitted.x).toBeGreaterThanOrEqual(area.x);
      expect(fitted.y).toBeGreaterThanOrEqual(area.y);
      expect(fitted.x + fitted.width).toBeLessThanOrEqual(area.x + area.width);
      expect(fitted.y + fitted.height).toBeLessThanOrEqual(area.y + area.height);
      expect(fitInto(area, fitted)).toEqual(fitted);
    }),
    { seed: 1 },
  );
});

test.each([
  [['electron', '--no-sandbox', '.'], false, {}],
  [['electron', '.', '--flag', 'project'], false, { folder: path.resolve('/home', 'project') }],
  [['sourcebay-desktop', '.'], true, { folder: path.resolve('/home') }],
  [
    ['sourcebay-desktop', '--', 'sourcebay://oauth/callback?a=1'],
    true,
    { deepLink: 'sourcebay://oauth/callback?a=1' },
  ],
])('the arguments %j', (argv, isPackaged, request) => {
  expect(readLaunchArguments(argv, '/home', isPackaged)).toEqual(request);
});

test('a relaunch keeps the switches, and opens the folder that was asked for last', () => {
  expect(argumentsFor(['electron', '.', '--flag', 'old'], false, '/new')).toEqual(['--flag', '.', '/new']);
  expect(argumentsFor(['sourcebay-desktop', 'old'], true)).toEqual([]);
});

test.each([
  ['DIRECT', undefined],
  ['DIRECT; PROXY proxy.example:8080', undefined],
  ['PROXY proxy.example:8080;DIRECT', 'http://proxy.example:8080'],
  ['HTTPS proxy.example:443', 'https://proxy.example:443'],
  ['SOCKS5 [::1]:1080', 'socks5://[::1]:1080'],
])('the system proxy %j', (answer, url) => {
  expect(proxyUrlOf(answer)).toBe(url);
});
