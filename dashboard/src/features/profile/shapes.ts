/** The part of JSON Schema from which a form is drawn. An extension brings its own. */
export interface Shape {
  type?: string;
  title?: string;
  description?: string;
  enum?: unknown[];
  format?: string;
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
}

const text = (title: string, description?: string): Shape => ({
  type: 'string',
  title,
  description,
});
const long = (title: string, description?: string): Shape => ({
  ...text(title, description),
  format: 'long',
});
const oneOf = (title: string, ...values: string[]): Shape => ({ title, enum: values });
const words = (title: string, description?: string): Shape => ({
  type: 'array',
  title,
  description,
  items: { type: 'string' },
});
const group = (title: string, properties: Shape['properties']): Shape => ({
  type: 'object',
  title,
  properties,
});

/** The first field of each item is the one that it cannot do without. */
function list(title: string, properties: Record<string, Shape>): Shape {
  const required = Object.keys(properties).slice(0, 1);
  return { type: 'array', title, items: { type: 'object', properties, required } };
}

const INSTRUCTIONS = long(
  'Standing instructions',
  'Every assistant that may read the profile is given these.',
);
const TIMEZONE: Shape = { ...text('Time zone', 'Such as Europe/Lisbon.'), format: 'time-zone' };

export const CORE: Shape = {
  required: ['name'],
  properties: {
    name: text('Name'),
    preferred_name: text('What to call you'),
    pronouns: text('Pronouns'),
    timezone: TIMEZONE,
    locale: text('Dates and numbers', 'Such as en-GB.'),
    interests: words('Interests', 'With commas between them.'),
    ai_instructions: INSTRUCTIONS,
    communication: group('How you like to be answered', {
      tone: text('Tone'),
      verbosity: oneOf('Length', 'minimal', 'concise', 'balanced', 'detailed'),
      formatting: text('Formatting'),
    }),
    location: group('Where you live', { city: text('City'), country: text('Country') }),
    work: group('Work', {
      role: text('Role'),
      organization: text('Organization'),
      field: text('Field'),
      context: text('Background'),
    }),
    languages: list('Languages', {
      code: text('Language code', 'Such as en or pt.'),
      proficiency: oneOf('Level', 'native', 'fluent', 'conversational', 'basic'),
    }),
  },
};

export const TEAM: Shape = {
  required: ['name'],
  properties: {
    name: text('Name'),
    timezone: TIMEZONE,
    languages: words('Languages', 'Codes such as en, pt.'),
    purpose: long('Purpose'),
    ai_instructions: INSTRUCTIONS,
  },
};

export const HEALTH: Shape = {
  properties: {
    blood_type: text('Blood type'),
    emergency_notes: long('In an emergency'),
    allergies: list('Allergies', {
      substance: text('To what'),
      severity: oneOf('Severity', 'mild', 'moderate', 'severe', 'anaphylactic'),
      notes: text('Notes'),
    }),
    conditions: list('Conditions', {
      name: text('Condition'),
      status: oneOf('Status', 'active', 'managed', 'resolved'),
      diagnosed: { ...text('Diagnosed'), format: 'date' },
      notes: text('Notes'),
    }),
    medications: list('Medications', {
      name: text('Medication'),
      dose: text('Dose'),
      schedule: text('When'),
      prescriber: text('Prescribed by'),
    }),
    providers: list('Doctors and carers', {
      name: text('Name'),
      specialty: text('Specialty'),
      contact: text('Contact'),
    }),
    insurance: group('Insurance', {
      provider: text('Insurer'),
      plan: text('Plan'),
      member_reference: text('Member number'),
    }),
  },
};
