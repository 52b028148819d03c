import {
  Archive,
  BookOpenText,
  Bot,
  CircleUserRound,
  Database,
  House,
  IdCard,
  Inbox,
  KeyRound,
  type LucideIcon,
  Plug,
  ScrollText,
  Sparkles,
  Trash2,
  Users,
  Waypoints,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import Home from '../features/home/screen.tsx';

export const GROUPS = ['Main', 'Organize', 'Settings'] as const;

export interface Section {
  /** It also gets every address under this one. */
  path: string;
  name: string;
  icon: LucideIcon;
  group: (typeof GROUPS)[number];
  screen: ComponentType;
  /** Whether it is shown before the context is unlocked. */
  worksLocked: boolean;
}

type Entry = [string, string, LucideIcon, ComponentType];

/** A line here gives a screen its address, its place in the navigation and its own download. */
const ENTRIES: Record<Section['group'], Entry[]> = {
  Main: [
    ['/', 'Home', House, Home],
    ['/memory', 'Memory', BookOpenText, lazy(() => import('../features/memory/screen.tsx'))],
    ['/assistants', 'Assistants', Bot, lazy(() => import('../features/assistants/screen.tsx'))],
    ['/review', 'Review', Inbox, lazy(() => import('../features/review/screen.tsx'))],
    ['/log', 'Access log', ScrollText, lazy(() => import('../features/log/screen.tsx'))],
  ],
  Organize: [
    ['/buckets', 'Buckets', Archive, lazy(() => import('../features/buckets/screen.tsx'))],
    ['/map', 'Map', Waypoints, lazy(() => import('../features/map/screen.tsx'))],
    ['/tidy', 'Tidy up', Sparkles, lazy(() => import('../features/tidy/screen.tsx'))],
    ['/bin', 'Bin', Trash2, lazy(() => import('../features/bin/screen.tsx'))],
  ],
  Settings: [
    ['/profile', 'Profile', IdCard, lazy(() => import('../features/profile/screen.tsx'))],
    ['/people', 'People', Users, lazy(() => import('../features/people/screen.tsx'))],
    ['/connections', 'Connections', Plug, lazy(() => import('../features/connections/screen.tsx'))],
    ['/keys', 'Keys', KeyRound, lazy(() => import('../features/keys/screen.tsx'))],
    ['/data', 'Your data', Database, lazy(() => import('../features/data/screen.tsx'))],
    ['/account', 'Account', CircleUserRound, lazy(() => import('../features/account/screen.tsx'))],
  ],
};

const WORK_LOCKED = ['/keys', '/account'];

export const SECTIONS: readonly Section[] = GROUPS.flatMap((group) =>
  ENTRIES[group].map(([path, name, icon, screen]) => ({
    path,
    name,
    icon,
    group,
    screen,
    worksLocked: WORK_LOCKED.includes(path),
  })),
);

export function sectionAt(location: string): Section | undefined {
  return SECTIONS.find(({ path }) => path === `/${location.split('/')[1]}`);
}
