import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { rounded, type Benchmark, type Finding } from './harness.ts';
import { CHATS, openChat } from './interfaces/chat.ts';
import { openGateway } from './interfaces/gateway.ts';
import { gitHubSource } from './interfaces/github.ts';
import { openScene, publishedServers, type Scene } from './interfaces/scene.ts';

const tokensOf = (value: unknown) => countTokens(JSON.stringify(value));

/** With the system prompt, which holds the index. A gateway has its index in the definitions. */
async function firstRequests(scene: Scene, what: string, atMost: number) {
  await using whole = await openGateway(scene.home);
  const all = await whole.list(scene.tools.length);
  const shared = {
    what,
    unit: 'tokens',
    atMost,
    detail: `${rounded(all.length)} tools, ${rounded(tokensOf(all))} tokens if sent whole`,
  };
  const findings: Finding[] = [];
  for (const through of CHATS) {
    await using chat = await openChat(through, scene);
    const [{ system, body }] = (await chat.say()).requests;
    findings.push({ through, value: countTokens(system) + tokensOf(body.tools), ...shared });
  }
  await using searching = await openGateway(scene.home, '--search');
  return [...findings, { through: 'gateway' as const, value: tokensOf(await searching.list()), ...shared }];
}

export default (async ({ scale }) => {
  await using servers = await openScene(publishedServers(scale));
  await using withGitHub = await openScene(publishedServers(scale), { files: gitHubSource() });
  return [
    ...(await firstRequests(servers, 'Published servers', 2000)),
    ...(await firstRequests(withGitHub, "Those and GitHub's API", 3000)),
  ];
}) satisfies Benchmark;
