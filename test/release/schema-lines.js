/**
 * A JSON Schema as one line for each member, such as `input.tags?[]: string maxLength=64`, so that
 * a change reads well as a diff. Wording is left out, since it may improve at any time.
 */
export function linesOfSchema(name, schema) {
  const { description, title, type, properties = {}, required = [], items, ...rest } = schema;
  const rules = Object.entries(rest).map(([key, value]) => `${key}=${withoutWording(value)}`);
  const members = Object.entries(properties).flatMap(([key, member]) =>
    linesOfSchema(`${name}.${key}${required.includes(key) ? '' : '?'}`, member),
  );
  return [
    [`${name}:`, type ?? [], rules].flat().join(' '),
    ...members,
    ...(items ? linesOfSchema(`${name}[]`, items) : []),
  ];
}

function withoutWording(value) {
  const isWording = (key, member) => key === 'description' && typeof member === 'string';
  return JSON.stringify(value, (key, member) => (isWording(key, member) ? undefined : member));
}
