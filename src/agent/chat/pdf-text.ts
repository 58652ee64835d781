import { messageOf, SourcebayError } from '../../contract/errors.ts';
import { isolatedJob } from '../../results/isolated-job.ts';

const unreadable = (reason: string): SourcebayError => new SourcebayError('INVALID_INPUT', reason);

/** Chinese fonts map common characters to the radicals that look the same, which no search would find. */
const tidy = (page: string): string =>
  page.trim().replace(/[\u2f00-\u2fdf]/g, (radical) => radical.normalize('NFKC'));

/** Text rather than the file itself: every model takes it, and its size is known before it is in the chat for good. */
export const pdfText = isolatedJob(import.meta.url, async (bytes: Uint8Array): Promise<string> => {
  const { extractText, getDocumentProxy } = await import('unpdf');
  const { text: pages } = await getDocumentProxy(bytes, { verbosity: 0 })
    .then((pdf) => extractText(pdf))
    .catch((error: Error) => {
      throw unreadable(
        error.name === 'PasswordException' ? 'it needs a password' : `it is damaged (${messageOf(error)})`,
      );
    });
  if (!pages.some((page) => page.trim()))
    throw unreadable('it holds no text (if it is a scan, attach its pages as images)');
  return [
    '[The text of a PDF, without its pictures.]',
    ...pages.map((page, index) => `[Page ${index + 1}]\n${tidy(page) || '[No text.]'}`),
  ]
    .join('\n\n')
    .toWellFormed();
});
