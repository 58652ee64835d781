import type { Source } from '../../sources/model.ts';

/** Loads what a first connect to these sources will need, so that it does not wait for that. It starts nothing. */
export async function loadClientCode(sources: Source[]): Promise<void> {
  const transports = new Set(sources.map(({ endpoint }) => endpoint.transport));
  transports.delete('local');
  if (transports.size > 0) await import('../../pool/handshake.ts');
  if (transports.delete('stdio')) await import('cross-spawn');
  if (transports.size > 0) await import('../../net/routes.ts');
}
