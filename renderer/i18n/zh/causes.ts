import { translator } from '../phrasebook.ts';
import chats from './causes/chats.ts';
import connections from './causes/connections.ts';
import credentials from './causes/credentials.ts';
import declarations from './causes/declarations.ts';

export const phrasebook = { ...declarations, ...connections, ...credentials, ...chats };
export const translate = translator(phrasebook);
