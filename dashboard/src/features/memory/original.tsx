import { Download } from 'lucide-react';
import { urlOf } from '../../api/client.ts';
import { usePlace } from '../../api/place.ts';
import type { Page } from '../../api/types.ts';
import type { PageAddress } from '../../shared/pages/reading.ts';

/** The formats of which an import keeps the file. */
const DOCUMENTS = ['pdf', 'docx', 'html', 'csv', 'text'];

export function Original({ page, address }: { page: Page; address: PageAddress }) {
  const { handle } = usePlace();
  return (
    DOCUMENTS.includes(page.frontmatter.x_import?.format ?? '') && (
      <div>
        <a className="button" href={urlOf(handle, 'GET /page/original', address)} download>
          <Download /> Download the original
        </a>
      </div>
    )
  );
}
