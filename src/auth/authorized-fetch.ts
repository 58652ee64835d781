import { orAbort } from '../base/abort.ts';
import { SourcebayError } from '../contract/errors.ts';
import { destinationOf } from '../net/addresses.ts';
import { firstHop, type Hop } from '../net/redirects.ts';
import type { Reply, Send } from '../net/replies.ts';
import type { Refresher } from './refresher.ts';
import { authRequired } from './refusals.ts';
import type { AuthServices } from './services.ts';
import { applyCredential, fieldNames } from './shapes.ts';
import type { Held } from './store.ts';
import { oauthOf, type Target } from './target.ts';

/** A fetch that reads the source's credential at each request, and answers a 401 with one refresh and one resend. */
export function authorizedFetch<Answer extends Reply>(
  services: AuthServices,
  refresher: Refresher,
  target: Target,
  fetchNearby: Send<Answer>,
): Send<Answer> {
  const { store, refusals, redactor } = services;
  const { auth } = target;

  function refuse(held: Held | undefined, cause?: string): never {
    refusals.record(target, held);
    throw authRequired(target, cause && redactor.mask(cause));
  }

  function awaitRefresh(
    work: Promise<Held | undefined>,
    stale: Held | undefined,
    hop: Hop,
  ): Promise<Held | undefined> {
    // A cancelled call stops waiting, but the refresh goes on: others share it, and its token must be saved.
    return orAbort(work, hop.init.signal).catch((error: unknown) => {
      const code = error instanceof SourcebayError ? error.code : undefined;
      if (code !== 'AUTH_FAILED' && code !== 'AUTH_CLIENT_REQUIRED') throw error;
      return refuse(stale, (error as Error).message);
    });
  }

  function send(hop: Hop, held: Held | undefined): Promise<Answer> {
    if (!held) return auth.kind === 'auto' ? fetchNearby(hop.url, hop.init) : refuse(held);
    const url = new URL(hop.url);
    const headers = new Headers(hop.init.headers);
    applyCredential(held.credential, auth, url, headers);
    return fetchNearby(url, {
      ...hop.init,
      headers,
      secretParams: auth.kind === 'query' ? fieldNames(auth) : undefined,
    });
  }

  async function judged(response: Answer, held: Held | undefined): Promise<Answer> {
    if (response.ok) refusals.accepted(target);
    const challenge = response.headers.get('www-authenticate');
    const needsScope =
      response.status === 403 && oauthOf(target) && challenge?.includes('insufficient_scope');
    if (response.status !== 401 && !needsScope) return response;
    await response.body?.cancel();
    refusals.noteChallenge(target, challenge);
    if (needsScope) {
      if (held && challenge) await store.setStepUp(target, challenge).catch(() => undefined);
      return refuse(held, 'This needs a permission that the login does not have.');
    }
    if (auth.kind === 'none') return refuse(held, 'Its declaration switches authentication off.');
    return refuse(held, held && 'The server refused the stored one (HTTP 401).');
  }

  return async (input, init) => {
    const hop = await firstHop(input, init);
    const takesNone = auth.kind === 'none' && target.endpoint.transport === 'api';
    if (takesNone || destinationOf(hop.url) !== target.destination) return fetchNearby(hop.url, hop.init);
    if (auth.kind === 'none') return judged(await fetchNearby(hop.url, hop.init), undefined);

    let held = await store.usable(target);
    if (refresher.isDue(target, held))
      held = await awaitRefresh(refresher.refreshEarly(target, held), held, hop);
    const response = await send(hop, held);
    // An API that redirects elsewhere may have acted already, and the answer there is not about its credential.
    const leftOrigin =
      target.endpoint.transport === 'api' && new URL(response.url).origin !== target.destination;
    if (leftOrigin) return response;
    if (response.status !== 401 || !refresher.canRefresh(target, held)) return judged(response, held);

    await response.body?.cancel();
    refusals.noteChallenge(target, response.headers.get('www-authenticate'));
    held = await awaitRefresh(refresher.refresh(target, held), held, hop);
    return judged(await send(hop, held), held);
  };
}
