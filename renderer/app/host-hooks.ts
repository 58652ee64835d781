import { useCallback, useEffect, useEffectEvent, useState } from 'react';
import { type Failure, toFailure } from '../../src/contract/errors.ts';
import type { EventName, InputOf, MethodName, OutputOf, PayloadOf } from '../../src/contract/index.ts';
import { host, onReconnect } from '../bridge/index.ts';

export function onHostEvent<Name extends EventName>(
  name: Name,
  listener: (payload: PayloadOf<Name>) => void,
): () => void {
  return host.subscribe((event) => {
    if (event.name === name) listener(event.payload as PayloadOf<Name>);
  });
}

export interface Query<Data> {
  /** Kept during a reload, and dropped when the input changes. */
  data?: Data;
  failure?: Failure;
  /** There is no answer yet for this input. */
  loading: boolean;
  reload: () => void;
}

/** Asks the host now, when the input changes, after a reconnection and on the given events. No input, no request. */
export function useQuery<Name extends MethodName>(
  name: Name,
  input: InputOf<Name> | undefined,
  reloadOn: EventName[] = [],
): Query<OutputOf<Name>> {
  const key = input && JSON.stringify([name, input]);
  const [answer, setAnswer] = useState<{ key: string; data?: OutputOf<Name>; failure?: Failure }>();
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((previous) => previous + 1), []);

  useEffect(() => {
    if (!key) return;
    let wanted = true;
    host.request(...(JSON.parse(key) as [Name, InputOf<Name>])).then(
      (data) => wanted && setAnswer({ key, data }),
      (error) =>
        wanted && setAnswer((last) => ({ ...(last?.key === key && last), key, failure: toFailure(error) })),
    );
    return () => {
      wanted = false;
    };
  }, [key, round]);

  const hear = useEffectEvent((event: EventName) => reloadOn.includes(event) && reload());
  useEffect(() => host.subscribe((event) => hear(event.name)), []);
  useEffect(() => onReconnect(reload), [reload]);

  const current = answer?.key === key ? answer : undefined;
  return { data: current?.data, failure: current?.failure, loading: Boolean(key) && !current, reload };
}

export interface Action<Args extends unknown[]> {
  /** Never rejects: true if the work succeeded, else `failure` is set. */
  run: (...args: Args) => Promise<boolean>;
  busy: boolean;
  failure?: Failure;
  clear: () => void;
}

export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): Action<Args> {
  const [running, setRunning] = useState(0);
  const [failure, setFailure] = useState<Failure>();
  async function run(...args: Args): Promise<boolean> {
    setRunning((count) => count + 1);
    setFailure(undefined);
    try {
      await work(...args);
      return true;
    } catch (error) {
      setFailure(toFailure(error));
      return false;
    } finally {
      setRunning((count) => count - 1);
    }
  }
  return { run, busy: running > 0, failure, clear: () => setFailure(undefined) };
}
