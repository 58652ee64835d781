import { runCommand } from './command.ts';
import { openPage, PAGES } from './page.ts';
import type { Scene } from './scene.ts';

export const CHATS = [...PAGES, 'command'] as const;

/** One way to chat with a scene's model. Use it with `await using`. */
export async function openChat(through: (typeof CHATS)[number], { home, model, sources }: Scene) {
  const page = through === 'command' ? undefined : await openPage(through, home, sources);

  async function send() {
    if (!page) return { sentAt: (await runCommand(home, 'chat', 'Go on')).startedAt, stallMs: 0 };
    // Its status has come when the chip counts any. One source may be hanging.
    await page.step('newChat', Math.min(sources, 1));
    return page.step('say');
  }
  return {
    page,
    /** One turn in a new chat. The model gives these replies, and then ends the turn. */
    async say(...replies: Parameters<typeof model.reply>) {
      const earlier = model.requests.length;
      model.reply(...replies);
      return { ...(await send()), requests: model.requests.slice(earlier) };
    },
    [Symbol.asyncDispose]: async () => page?.[Symbol.asyncDispose](),
  };
}
