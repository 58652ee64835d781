import { readFileSync } from 'node:fs';
import path from 'node:path';
import { extraPackages } from '../../support/extra-packages.ts';

export const gitHubDescription = path.join(
  await extraPackages('@octokit/openapi@24.0.0'),
  '@octokit/openapi/generated/api.github.com.json',
);

/** A source with GitHub's 1,234 operations, which are listed and never called. */
export const gitHubSource = () => ({
  'sources/github-api/github.json': readFileSync(gitHubDescription),
  'sources/github-api/config.json': {
    name: 'GitHub API',
    type: 'api',
    api: { baseUrl: 'http://127.0.0.1:9', authType: 'none', openapi: 'github.json' },
  },
});
