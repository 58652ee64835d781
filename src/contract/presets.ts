import * as z from 'zod';
import { method, noInput } from './common.ts';
import { MAPPED_FIELDS } from './draft-fields.ts';

export const fileFormat = z.enum(['json', 'jsonc', 'toml', 'yaml']);
export type FileFormat = z.infer<typeof fileFormat>;

/** Whose field names a file uses, or whose variable syntax. */
export const dialectName = z.enum(['claude', 'vscode', 'codex', 'cursor', 'gemini']);
export type DialectName = z.infer<typeof dialectName>;

const mappedField = z.enum(MAPPED_FIELDS);
export type MappedField = z.infer<typeof mappedField>;

/** What is left out comes from the preset that it extends. */
export const preset = z.object({
  id: z.string(),
  extends: z.string().optional(),
  files: z.array(z.string()).optional(),
  /** Dot paths or JSON Pointers. */
  serversPaths: z.array(z.string()).optional(),
  format: fileFormat.optional(),
  dialect: dialectName.optional(),
  interpolation: z.enum([...dialectName.options, 'none']).optional(),
  /** A canonical field, and the path inside an entry where it is declared. */
  fields: z.partialRecord(mappedField, z.string()).optional(),
});
export type Preset = z.infer<typeof preset>;

export const presetSettings = z.object({
  disabledBuiltIn: z.array(z.string()).default([]),
  custom: z.array(preset).default([]),
  conflictPolicy: z.enum(['first-wins', 'last-wins', 'error']).default('first-wins'),
});
export type PresetSettings = z.infer<typeof presetSettings>;

/** The settings that the preset page edits, and no others. */
export const presetForm = presetSettings.extend({
  trustMode: z.enum(['manual', 'all']),
  trustedWorkspaces: z.array(z.string()),
});
export type PresetForm = z.infer<typeof presetForm>;

const presetPage = z.object({
  builtIn: z.array(preset),
  form: presetForm,
  /** A hash of the form's fields, so a write to any other setting is no conflict. */
  revision: z.string(),
});
export type PresetPageView = z.infer<typeof presetPage>;

export const presetFault = z.object({
  /** The position among the custom presets. */
  index: z.number(),
  field: preset.keyof(),
  /** For a client to word in its own language, with the id or path at fault as `subject`. */
  reason: z.enum([
    'badId',
    'takenId',
    'noParent',
    'circle',
    'noFiles',
    'outside',
    'badPath',
    'unmapped',
    'noFormat',
  ]),
  subject: z.string().optional(),
  message: z.string(),
});
export type PresetFault = z.infer<typeof presetFault>;

export const presetMethods = {
  'presets.get': method(noInput, presetPage),
  'presets.validate': method(z.object({ custom: z.array(preset) }), z.array(presetFault)),
  /** A stale revision is refused with SETTINGS_CONFLICT, and a faulty preset with INVALID_INPUT. */
  'presets.save': method(z.object({ form: presetForm, revision: z.string() }), presetPage),
};

export const presetEvents = {};
