import { useApi } from '../../api/place.ts';
import { MAIN_BUCKET, useNames, writableBuckets } from '../../shared/names.ts';
import { changeEach, type Target } from '../../shared/pages/editing.ts';
import { addressOf } from '../../shared/pages/reading.ts';
import { FormDialog, textOf } from '../../ui/dialog.tsx';
import { Field, SelectField } from '../../ui/fields.tsx';
import { count } from '../../words/text.ts';

export function MoveDialog({ pages }: { pages: readonly (Target & { partition?: string })[] }) {
  const api = useApi();
  const names = useNames();
  const only = pages.length === 1 ? pages[0] : undefined;

  async function move(form: FormData) {
    const bucket = textOf(form, 'bucket');
    const to = textOf(form, 'path');
    await changeEach(pages, (page) => {
      const partition = names.buckets.length > 1 ? bucket : undefined;
      return api('POST /page/move', { ...addressOf(page), to: to ?? page.path, partition });
    });
    return `Moved ${count(pages.length, 'page')} to ${names.bucket(bucket)}.`;
  }

  return (
    <FormDialog
      title={`Move ${count(pages.length, 'page')}`}
      lead="A page’s bucket decides which assistants and people can read it."
      submit="Move"
      onSubmit={move}
    >
      <SelectField
        label="Bucket"
        name="bucket"
        data-first
        options={writableBuckets(names)}
        defaultValue={only?.partition ?? MAIN_BUCKET}
      />
      {only && (
        <Field
          label="Filed under"
          name="path"
          required
          defaultValue={only.path}
          hint="The name by which assistants ask for it, such as people/noor."
        />
      )}
    </FormDialog>
  );
}
