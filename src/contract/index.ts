import type * as z from 'zod';
import { chatEvents, chatMethods } from './chat.ts';
import { credentialEvents, credentialMethods } from './credentials.ts';
import { declarationEvents, declarationMethods } from './declarations.ts';
import { diagnosisEvents, diagnosisMethods } from './diagnosis.ts';
import { gatewayMethods } from './gateway.ts';
import { imageMethods } from './images.ts';
import { modelEvents, modelMethods } from './models.ts';
import { operationEvents, operationMethods } from './operations.ts';
import { pendingEvents, pendingMethods } from './pending.ts';
import { presetEvents, presetMethods } from './presets.ts';
import { serverFeatureEvents, serverFeatureMethods } from './server-features.ts';
import { statusEvents, statusMethods } from './status.ts';
import { toolEvents, toolMethods } from './tools.ts';
import { trustMethods } from './trust.ts';
import { workspaceEvents, workspaceMethods } from './workspaces.ts';

export const methods = {
  ...workspaceMethods,
  ...statusMethods,
  ...trustMethods,
  ...toolMethods,
  ...pendingMethods,
  ...chatMethods,
  ...modelMethods,
  ...declarationMethods,
  ...presetMethods,
  ...credentialMethods,
  ...diagnosisMethods,
  ...serverFeatureMethods,
  ...operationMethods,
  ...imageMethods,
  ...gatewayMethods,
};

export const events = {
  ...workspaceEvents,
  ...statusEvents,
  ...toolEvents,
  ...pendingEvents,
  ...chatEvents,
  ...modelEvents,
  ...declarationEvents,
  ...presetEvents,
  ...credentialEvents,
  ...diagnosisEvents,
  ...serverFeatureEvents,
  ...operationEvents,
};

export type MethodName = keyof typeof methods;
export type InputOf<Name extends MethodName> = z.input<(typeof methods)[Name]['input']>;
export type OutputOf<Name extends MethodName> = z.output<(typeof methods)[Name]['output']>;

export type EventName = keyof typeof events;
export type PayloadOf<Name extends EventName> = z.output<(typeof events)[Name]>;
export type HostEvent = { [Name in EventName]: { name: Name; payload: PayloadOf<Name> } }[EventName];

/** The host as every client sees it, over IPC, a WebSocket or a direct call. Rejects with a SourcebayError. */
export interface HostClient {
  request<Name extends MethodName>(name: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  subscribe(listener: (event: HostEvent) => void): () => void;
}
