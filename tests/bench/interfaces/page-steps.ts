/** What a user does in the page. It is sent there as text, so it can use nothing from outside itself. */
export function pageSteps() {
  const PATIENCE_MS = 40_000;
  const all = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)];
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const lastReply = () => all('article[aria-label=Assistant]').at(-1);
  const usableSources = () => Number(/\d+/.exec(all('button[aria-label^=MCP]')[0]?.textContent)?.[0] ?? 0);
  const click = (text: string) =>
    all('nav button')
      .find((button) => button.textContent.startsWith(text))
      ?.click();

  /** Gives the time, by the page's clock, at which `holds` was first seen. */
  async function until(holds: () => unknown, next = () => new Promise(requestAnimationFrame) as unknown) {
    const end = performance.now() + PATIENCE_MS;
    do {
      await next();
      if (performance.now() > end) throw new Error(`Never true: ${holds}\n${document.body.innerText}`);
    } while (!holds());
    return performance.now();
  }

  /** The frame after the next change. Asking for every frame would keep the page busy while servers need the cores. */
  function changedFrame() {
    return new Promise((resolve) => {
      const observer = new MutationObserver(() => done());
      const timer = setTimeout(() => done(), 1000);
      function done() {
        observer.disconnect();
        clearTimeout(timer);
        requestAnimationFrame(resolve);
      }
      observer.observe(document, { subtree: true, childList: true, characterData: true });
    });
  }

  /** The longest that the main thread stood still during `work`: a timer that cannot run marks a task's length. */
  async function longestStall(work: () => Promise<unknown>) {
    let [last, longest] = [performance.now(), 0];
    const timer = setInterval(() => {
      longest = Math.max(longest, performance.now() - last);
      last = performance.now();
    }, 4);
    await work().finally(() => clearInterval(timer));
    return longest;
  }

  return {
    /** Since the page began to load: when one could type, and when the chip had this many usable sources. */
    async ready(sources: number) {
      const counted = () => usableSources() >= sources;
      const [composer, chip] = await Promise.all([
        until(() => document.activeElement?.matches('textarea:enabled')),
        until(counted, () => (counted() ? new Promise(requestAnimationFrame) : changedFrame())),
      ]);
      return { origin: performance.timeOrigin, composer, chip };
    },

    /** Lets what a start leaves to do come to an end. */
    settle: () => pause(700),

    /** From the click until the chip counts this many usable sources. */
    async newChat(sources: number) {
      const start = performance.now();
      click('New chat');
      return (await until(() => !lastReply() && usableSources() >= sources)) - start;
    },

    /** From the click until the heading in the chat's last message has been painted. */
    async openChat(title: string, heading: string) {
      await until(() => all('nav button').some(({ textContent }) => textContent === title));
      click('New chat');
      await pause(200);
      const start = performance.now();
      click(title);
      await until(() => all('main h3').some(({ textContent }) => textContent === heading), painted);
      await painted();
      return performance.now() - start;
    },

    /** Types a message, sends it, and waits for the end of the turn. */
    async say() {
      const [composer] = all('textarea');
      const before = lastReply();
      composer.focus();
      composer.dispatchEvent(new KeyboardEvent('keydown', { key: 'G', bubbles: true }));
      document.execCommand('insertText', false, 'Go on');
      await pause(60);
      const sentAt = performance.timeOrigin + performance.now();
      const stallMs = await longestStall(async () => {
        composer.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
        const ended = () => all('button[aria-label=Send]').length > 0 && lastReply() !== before;
        await until(ended, () => pause(25));
        await painted();
      });
      return { sentAt, stallMs };
    },
  };
}
