import { waitAtMost } from '../../base/wait.ts';
import type { statusMethods } from '../../contract/status.ts';
import type { Feature, HostCore } from '../core.ts';
import { loadClientCode } from '../sources/client-code.ts';
import type { SessionEntry } from '../sources/session-sources.ts';
import { StatusPublisher } from '../sources/status-publisher.ts';

/** After this the rows are shown, with those that wait for a shell profile or a keychain as pending. */
const FIRST_STATUS_WAIT_MS = 500;

/** By then the page has what it asked for at its start. */
const IDLE_MS = 400;

const nameOf = ({ source }: SessionEntry): string => source.name;

export function statusFeature({ sources, pool, clock, emit }: HostCore): Feature<typeof statusMethods> {
  const publisher = new StatusPublisher(sources, clock, (payload) =>
    emit({ name: 'status.changed', payload }),
  );
  const subscriptions = [
    sources.rowsChanged.on((workspace) => publisher.refreshSoon(workspace)),
    pool.changed.on((workspace) => publisher.refreshSoon(workspace)),
    sources.workspaceChanged.on((workspace) => emit({ name: 'workspace.changed', payload: { workspace } })),
  ];

  return {
    handlers: {
      'status.open': async (input) => {
        const session = sources.show(input);
        session.viewers = (session.viewers ?? 0) + 1;
        const loaded = session.load(input.isNew ? 'if-unseen' : 'on-need');
        await waitAtMost(loaded, FIRST_STATUS_WAIT_MS);
        sources.tidy();
        pool.touch(session.ref);
        const declared = session.workspace.loader.lastSeen().sources;
        // A connect would report the same failure.
        setTimeout(() => loadClientCode(declared).catch(() => undefined), IDLE_MS).unref();
        return publisher.current(session);
      },
      'status.get': (input) => publisher.current(sources.session(input)),
      'status.close': (input) => sources.hide(input),
      'sources.connect': ({ source, fingerprint, ...ref }) =>
        sources.session(ref).connect([source], new Map(fingerprint ? [[source, fingerprint]] : [])),
      'sources.disconnect': ({ source, ...ref }) => sources.session(ref).disconnect([source]),
      'sources.connectAll': (input) => {
        const session = sources.session(input);
        const fingerprints = new Map(Object.entries(input.fingerprints));
        const policy = session.workspace.policy();
        const connectable = session
          .entries()
          .filter(({ source }) => source.scope !== 'builtin' && source.rules.enabled)
          .filter(({ source, admission }) => {
            if (admission.verdict === 'run') return true;
            if (admission.verdict === 'forbidden') return false;
            return fingerprints.has(source.name) || !session.workspace.refusal(source, policy);
          });
        return session.connect(connectable.map(nameOf), fingerprints);
      },
      'sources.disconnectAll': (input) => {
        const session = sources.session(input);
        const running = session
          .entries()
          .filter(({ source, admission }) => source.scope !== 'builtin' && admission.verdict === 'run');
        return session.disconnect(running.map(nameOf));
      },
      'sources.followPolicy': (input) => sources.session(input).followPolicy(),
      'sources.reload': async (input) => {
        await sources.session(input).follow('if-unseen');
        publisher.refreshSoon(input.workspace);
      },
    },
    dispose() {
      for (const undo of subscriptions) undo();
      publisher.dispose();
    },
  };
}
