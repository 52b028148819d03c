import type { Api } from '../../api/client.ts';
import type { Input, Receipt } from '../../api/types.ts';
import type { Outcome } from '../../ui/action.ts';
import { count } from '../../words/text.ts';
import { addressOf, type PageAddress } from './reading.ts';

export type Target = PageAddress & { path: string };

export const SENT_FOR_REVIEW = 'Sent for review. It takes effect once it is approved.';

/** Appending nothing sets these keys and leaves all else, also what another writer has just changed. */
export function mark(
  api: Api,
  { path }: Target,
  frontmatter: Input<'POST /page'>['frontmatter'],
): Promise<Receipt> {
  return api('POST /page', { path, mode: 'append', body: '', frontmatter });
}

/** Changes pages one by one, and says how far it got if one fails. False if any awaits review. */
export async function changeEach<Item>(
  pages: readonly Item[],
  change: (page: Item) => Promise<Receipt>,
): Promise<boolean> {
  let isApplied = true;
  for (const [done, page] of pages.entries()) {
    const receipt = await change(page).catch((error: Error) => {
      throw done > 0 ? new Error(`Stopped after ${count(done, 'page')}: ${error.message}`) : error;
    });
    isApplied &&= receipt.change !== 'proposed';
  }
  return isApplied;
}

export async function moveToBin(api: Api, pages: readonly Target[]): Promise<Outcome> {
  const binned: Receipt[] = [];
  await changeEach(pages, async (page) => {
    const receipt = await api('DELETE /page', addressOf(page));
    binned.push(receipt);
    return receipt;
  });
  return {
    text: `Moved ${count(pages.length, 'page')} to the bin.`,
    undo: () => changeEach(binned, (page) => api('POST /page/restore', addressOf(page))),
  };
}
