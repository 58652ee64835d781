import { isUtf8 } from 'node:buffer';
import pLimit from 'p-limit';
import { estimateTokens } from '../../base/tokens.ts';
import { checkAttachments, notAttachable } from '../../contract/attachments.ts';
import type { Attachment } from '../../contract/chat-items.ts';
import type { OutgoingMessage } from '../../contract/chat.ts';
import { messageOf, SourcebayError } from '../../contract/errors.ts';
import type { ModelBlock, ToolResult } from '../../contract/tool-result.ts';
import { saveBlob } from '../../sessions/blobs.ts';
import type { Model } from '../backend.ts';
import { FULL_AT } from './compaction.ts';

const PDF_MARK = '%PDF-';
/** PDFs and large images each take a thread. */
const FILES_AT_ONCE = 2;

type Resource = OutgoingMessage['resources'][number];
type Content = Pick<Attachment, 'name' | 'source'> & { block: ModelBlock };

async function blockOf(bytes: Buffer, model: Model): Promise<ModelBlock> {
  if (bytes.toString('latin1', 0, PDF_MARK.length) === PDF_MARK)
    return { type: 'text', text: await (await import('./pdf-text.ts')).pdfText(bytes) };
  if (isUtf8(bytes) && !bytes.includes(0)) return { type: 'text', text: new TextDecoder().decode(bytes) };
  const mimeType = (await (await import('file-type')).fileTypeFromBuffer(bytes))?.mime;
  if (!mimeType?.startsWith('image/')) throw new Error('it is not an image, a PDF or text in UTF-8');
  if (!model.seesImages) throw new Error(`${model.ref.modelId} is not set up to see images`);
  return (await import('../../results/binary.ts')).imageForModel(bytes, mimeType);
}

async function readFile(
  { name, data }: OutgoingMessage['attachments'][number],
  model: Model,
): Promise<Content> {
  try {
    return { name, block: await blockOf(Buffer.from(data, 'base64'), model) };
  } catch (error) {
    throw notAttachable(name, messageOf(error));
  }
}

export type ReadResource = Resource & { result: ToolResult };

function contentsOf({ name, source, result: { isError, content } }: ReadResource): Content[] {
  const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  if (isError) throw notAttachable(name, text);
  const blocks: ModelBlock[] = [{ type: 'text', text }, ...content.filter(({ type }) => type === 'image')];
  return blocks.map((block) => ({ name, source, block }));
}

/** Checks all that comes with a message, and only then stores any of it. */
export async function storeAttachments(
  { text, attachments }: OutgoingMessage,
  resources: ReadResource[],
  folder: string,
  model: Model,
): Promise<Attachment[]> {
  const bytes = attachments.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0);
  checkAttachments(attachments.length + resources.length, bytes);
  const files = await pLimit(FILES_AT_ONCE).map(attachments, (file) => readFile(file, model));
  const contents = [...files, ...resources.flatMap(contentsOf)];
  const tokens = contents.reduce(
    (sum, { block }) => sum + (block.type === 'text' ? estimateTokens(block.text) : 0),
    estimateTokens(text),
  );
  const room = Math.floor(model.contextWindow * FULL_AT);
  if (tokens > room) {
    const advice = 'Put long text in the workspace instead, where the model can read it in parts.';
    throw new SourcebayError(
      'LIMIT_EXCEEDED',
      `This message is about ${tokens} tokens, and ${model.ref.modelId} has room for ${room}. ${advice}`,
    );
  }
  return Promise.all(
    contents.map(async ({ block, ...named }) => {
      const content = block.type === 'text' ? Buffer.from(block.text) : Buffer.from(block.data, 'base64');
      const mimeType = block.type === 'text' ? 'text/plain' : block.mimeType;
      return { ...named, mimeType, bytes: content.length, blob: await saveBlob(folder, content) };
    }),
  );
}
