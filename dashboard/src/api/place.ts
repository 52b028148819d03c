import { createContext, use, useMemo } from 'react';
import { type Api, apiAt } from './client.ts';
import type { Session, SessionContext } from './types.ts';

/** The context that is open, and who has opened it. */
export interface Place extends SessionContext {
  session: Session;
}

export const PlaceContext = createContext<Place | undefined>(undefined);

export function usePlace(): Place {
  const place = use(PlaceContext);
  if (!place) {
    throw new Error('No context is open');
  }
  return place;
}

export function useApi(): Api {
  const { handle } = usePlace();
  return useMemo(() => apiAt(handle), [handle]);
}
