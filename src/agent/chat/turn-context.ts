import { randomUUID } from 'node:crypto';
import type { Clock, Undo } from '../../base/clock.ts';
import type { Question } from '../../contract/pending.ts';
import type { Model } from '../backend.ts';
import type { Chat } from './chat.ts';
import type { Transcript } from './transcript.ts';

export interface TurnContext {
  chat: Chat;
  model: Model;
  transcript: Transcript;
  clock: Clock;
  signal: AbortSignal;
  /** Tells of the chat's open questions whenever they may have changed. */
  watchQuestions(listener: (open: Question[]) => void): Undo;
}

export const stamp = (clock: Clock): { id: string; at: number } => ({ id: randomUUID(), at: clock.now() });
