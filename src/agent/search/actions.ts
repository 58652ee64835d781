import { termsOf } from './terms.ts';

const VERBS = {
  read: 'get read retrieve list search find query fetch show view describe check download',
  create: 'create add post new append insert generate',
  update: 'update edit patch set modify replace rename move',
  delete: 'delete remove',
};

export type Action = keyof typeof VERBS;

/** The plain verbs that tools are named with, by what they do. */
export const ACTIONS = new Map(
  Object.entries(VERBS).flatMap(([action, verbs]) => termsOf(verbs).map((verb) => [verb, action as Action])),
);
