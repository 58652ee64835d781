import { SourcebayError } from './errors.ts';

export const MOST_ATTACHMENTS = 20;
const MOST_MIB = 20;

/** The name of the workspace's own source, which no declaration can take. */
export const WORKSPACE_FILES = 'workspace';

export function checkAttachments(count: number, bytes: number): void {
  if (count <= MOST_ATTACHMENTS && bytes <= MOST_MIB * 2 ** 20) return;
  throw new SourcebayError(
    'LIMIT_EXCEEDED',
    `A message takes ${MOST_ATTACHMENTS} attachments, of ${MOST_MIB} MiB together.`,
  );
}

export const notAttachable = (name: string, reason: string): SourcebayError =>
  new SourcebayError('INVALID_INPUT', `${name} cannot be attached: ${reason.replace(/\.$/, '')}.`);
