/** The result of one check. Only `failed` makes the command fail. */
export interface Finding {
  check: string;
  status: 'ok' | 'note' | 'failed';
  detail: string;
  advice?: string;
}

export function passed(check: string, detail: string): Finding {
  return { check, status: 'ok', detail };
}

export function noted(check: string, detail: string, advice: string): Finding {
  return { check, status: 'note', detail, advice };
}

export function failed(check: string, detail: string, advice: string): Finding {
  return { check, status: 'failed', detail, advice };
}
