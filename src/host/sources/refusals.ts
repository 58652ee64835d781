import type { Failure } from '../../contract/errors.ts';
import type { Source } from '../../sources/model.ts';

export const FORBIDDEN: Failure = {
  code: 'LOCAL_SERVERS_FORBIDDEN',
  message: 'Local servers are switched off in this workspace.',
};

export const HELD: Failure = {
  code: 'NOT_TRUSTED',
  message:
    'This declaration, or a file that it runs, changed while an agent was working, so it needs its own approval.',
};

export function notTrusted({ name }: Source): Failure {
  return { code: 'NOT_TRUSTED', message: `${name} is not approved as it is now declared.` };
}
