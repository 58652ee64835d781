import type { Documents } from './documents.ts';
import { listOf, recordOf, shortText, textOf } from './model.ts';
import type { Encoding, Json, Operation, Parameter, RequestBody } from './model.ts';
import { FILE_SCHEMA, isFileSchema, type SchemaReader } from './schemas.ts';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
export const isJsonType = (mediaType: string): boolean => /[/+]json\b/i.test(mediaType);
export const isForm = (mediaType: string): boolean => mediaType.toLowerCase().startsWith(FORM);
export const isMultipart = (mediaType: string): boolean => /^multipart\//i.test(mediaType);

/** `{+name}` and `{name+}` stand for several segments. */
export const PATH_VARIABLE = /\{(\+?)([^{}+]+)(\+?)\}/g;

const PLACES = new Set<unknown>(['path', 'query', 'header', 'cookie']);
const COLLECTION_STYLES = new Map<unknown, string>([
  ['ssv', 'spaceDelimited'],
  ['tsv', 'tabDelimited'],
  ['pipes', 'pipeDelimited'],
]);

export interface Reader {
  documents: Documents;
  schemas: SchemaReader;
  swagger: boolean;
  /** Most parameters are shared by many operations. */
  parameters: Map<Json, Parameter>;
}

function encodingOf(declared: Json, swagger: boolean): Encoding {
  const usual = declared.in === 'path' || declared.in === 'header' ? 'simple' : 'form';
  if (swagger) {
    const { collectionFormat } = declared;
    return { style: COLLECTION_STYLES.get(collectionFormat) ?? usual, explode: collectionFormat === 'multi' };
  }
  const style = Object.keys(recordOf(declared.content)).some(isJsonType)
    ? 'json'
    : (textOf(declared.style) ?? usual);
  return {
    style,
    explode: typeof declared.explode === 'boolean' ? declared.explode : style === 'form',
    reserved: declared.allowReserved === true || declared['x-multi-segment'] === true,
  };
}

function described(schema: Json, { description }: Json): Json {
  const text = shortText(description, 300);
  return text ? { ...schema, description: text } : schema;
}

function parameterOf(declared: Json, { schemas, swagger }: Reader): Parameter {
  const schema = declared.schema ?? recordOf(Object.values(recordOf(declared.content))[0]).schema ?? declared;
  return {
    name: String(declared.name),
    in: declared.in as Parameter['in'],
    required: declared.in === 'path' || declared.required === true,
    schema: described(schemas.read(schema), declared),
    ...encodingOf(declared, swagger),
  };
}

/** Of the types that an operation takes, the one that a model can write best. */
function bestType(mediaTypes: string[]): string | undefined {
  const best =
    mediaTypes.find((type) => type === 'application/json') ??
    [isJsonType, isMultipart, isForm].map((test) => mediaTypes.find(test)).find(Boolean);
  return best ?? mediaTypes[0];
}

function bodyOf(offered: string, node: unknown, declared: Json, reader: Reader): RequestBody {
  let schema = reader.schemas.read(node, !isJsonType(offered) && !isForm(offered));
  let mediaType = offered;
  if (offered.includes('*')) {
    const isData = isJsonType(offered) || (offered === '*/*' && !isFileSchema(schema));
    mediaType = isData ? 'application/json' : 'application/octet-stream';
  }
  if (![isJsonType, isMultipart, isForm].some((test) => test(mediaType)) && !isFileSchema(schema)) {
    const isText = /^text\/|xml|yaml|graphql|ndjson/.test(mediaType);
    schema = isText ? { type: 'string', description: `As ${mediaType}` } : FILE_SCHEMA;
  }
  return {
    mediaType,
    required: declared.required === true,
    schema: described(schema, declared),
    fields: new Map(),
  };
}

function openApiBody(operation: Json, reader: Reader): RequestBody | undefined {
  if (operation.requestBody === undefined) return undefined;
  const declared = reader.documents.resolve(operation.requestBody);
  if (!declared) return bodyOf('application/json', {}, {}, reader);
  const content = recordOf(declared.content);
  const mediaType = bestType(Object.keys(content));
  if (mediaType === undefined) return undefined;
  const { schema, encoding } = recordOf(content[mediaType]);
  const body = bodyOf(mediaType, schema, declared, reader);
  for (const [name, value] of Object.entries(recordOf(encoding))) {
    const field = recordOf(value);
    const styled = field.style !== undefined || field.explode !== undefined;
    body.fields.set(name, {
      ...(styled && encodingOf(field, false)),
      contentType: textOf(field.contentType),
    });
  }
  return body;
}

function swaggerBody(operation: Json, declared: Json[], reader: Reader): RequestBody | undefined {
  const consumes = listOf(operation.consumes ?? reader.documents.root.consumes).flatMap(
    (type) => textOf(type) ?? [],
  );
  const whole = declared.find((parameter) => parameter.in === 'body');
  if (whole) return bodyOf(bestType(consumes) ?? 'application/json', whole.schema, whole, reader);
  const fields = declared.filter((parameter) => parameter.in === 'formData');
  if (fields.length === 0) return undefined;
  const multipart =
    fields.some(({ type }) => type === 'file') || (consumes.some(isMultipart) && !consumes.some(isForm));
  const required = fields.filter((field) => field.required === true).map(({ name }) => String(name));
  const properties = Object.fromEntries(fields.map((field) => [String(field.name), field]));
  return {
    ...bodyOf(
      multipart ? MULTIPART : FORM,
      { properties, required },
      { required: required.length > 0 },
      reader,
    ),
    fields: new Map(fields.map((field) => [String(field.name), encodingOf(field, true)])),
  };
}

/** An operation's own parameters replace those of its path that have the same name and place. */
export function inputsOf(
  path: string,
  pathItem: Json,
  operation: Json,
  reader: Reader,
): Pick<Operation, 'parameters' | 'body'> {
  const byPlace = new Map<string, Json>();
  for (const node of [...listOf(pathItem.parameters), ...listOf(operation.parameters)]) {
    const declared = reader.documents.resolve(node);
    if (textOf(declared?.name) && textOf(declared?.in))
      byPlace.set(`${declared?.in} ${declared?.name}`, declared as Json);
  }
  const variables = new Set(Array.from(path.matchAll(PATH_VARIABLE), ([, , name]) => name));
  for (const name of variables) {
    if (!byPlace.has(`path ${name}`)) byPlace.set(`path ${name}`, { name, in: 'path', type: 'string' });
  }
  const declared = [...byPlace.values()];
  const parameters = declared
    .filter((each) => PLACES.has(each.in) && (each.in !== 'path' || variables.has(String(each.name))))
    .map((each) => {
      const parameter = reader.parameters.get(each) ?? parameterOf(each, reader);
      reader.parameters.set(each, parameter);
      return parameter;
    });
  return {
    parameters,
    body: reader.swagger ? swaggerBody(operation, declared, reader) : openApiBody(operation, reader),
  };
}
