import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { markdownKeymap, markdownLanguage } from '@codemirror/lang-markdown';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef } from 'react';

const HIGHLIGHTS = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '650' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.link, tags.url], color: 'var(--accent)' },
  { tag: tags.monospace, fontFamily: 'var(--mono)' },
  { tag: [tags.processingInstruction, tags.quote], color: 'var(--muted)' },
]);

export default function Editor({
  initial,
  onChange,
}: {
  initial: string;
  onChange(text: string): void;
}) {
  const parent = useRef<HTMLDivElement>(null);
  const report = useEffectEvent(onChange);
  useEffect(() => {
    const view = new EditorView({
      doc: initial,
      parent: parent.current ?? undefined,
      extensions: [
        EditorView.cspNonce.of(
          document.querySelector<HTMLElement>('[name=style-nonce]')?.nonce ?? '',
        ),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({
          'aria-label': 'Text',
          spellcheck: 'true',
          tabindex: '0',
        }),
        EditorView.updateListener.of(
          (update) => update.docChanged && report(update.state.doc.toString()),
        ),
        history(),
        keymap.of([...markdownKeymap, ...defaultKeymap, ...historyKeymap]),
        markdownLanguage,
        syntaxHighlighting(HIGHLIGHTS),
        placeholder('What should be remembered? # makes a heading, and - a list.'),
      ],
    });
    return () => view.destroy();
  }, [initial]);
  return <div ref={parent} className="editor" />;
}
