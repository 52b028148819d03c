/** Inlined in every page, and allowed there by its hash. */
export const STYLES = `
:root {
  color-scheme: light dark;
  --page: #f5f4f0; --card: #fff; --inset: #f7f6f3; --line: #e3e1da; --edge: #8d918b;
  --text: #1d2320; --muted: #5d655f; --accent: #1c6b57; --on-accent: #fff;
  --warn: #7a4a00; --warn-back: #fdf0d5; --bad: #9c2a1e; --bad-back: #fcebe8;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121514; --card: #1b1f1d; --inset: #222725; --line: #313835; --edge: #6f7973;
    --text: #e9ece9; --muted: #a2aca6; --accent: #6fcfb3; --on-accent: #0c211b;
    --warn: #f3cd87; --warn-back: #3a2e15; --bad: #f6aca2; --bad-back: #3b201d;
  }
}

* { box-sizing: border-box; margin: 0; }
body {
  max-width: 34rem; margin: auto; padding: clamp(1rem, 5vh, 3rem) 1rem 2rem;
  background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 1rem/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
}
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }

header { display: flex; justify-content: center; margin-bottom: 1.25rem; }
header a {
  display: flex; gap: .5rem; align-items: center;
  color: inherit; font-size: 1.125rem; font-weight: 600; text-decoration: none;
}
main {
  padding: clamp(1.125rem, 5vw, 2rem); border: 1px solid var(--line); border-radius: 1rem;
  background: var(--card); box-shadow: 0 2px 12px rgb(0 0 0 / 4%);
}
main > * + *, form > :not(input) ~ * { margin-top: 1.25rem; }
footer { padding-top: 1rem; border-top: 1px solid var(--line); color: var(--muted); }

/* Clipped, so that stacked accents in a client's name cannot cover the text around it. */
h1 { overflow: hidden; font-size: 1.5rem; font-weight: 650; line-height: 1.3; }
.client { color: var(--accent); }
.lead { margin-top: .5rem; color: var(--muted); }
small { display: block; color: var(--muted); font-size: .875rem; font-weight: 400; }
.note, .footnote { color: var(--muted); font-size: .875rem; }
form > fieldset + p.note { margin-top: .75rem; }
.footnote { margin-top: 1rem; text-align: center; }
.problem { padding: .75rem 1rem; border-radius: .5rem; background: var(--bad-back); color: var(--bad); }
.spread { display: flex; flex-wrap: wrap; gap: 0 1rem; justify-content: space-between; }
ol { padding-left: 1.5rem; }
li { padding-left: .25rem; }
li + li { margin-top: .5rem; }
li::marker { color: var(--accent); font-weight: 600; }
code { font: .9em ui-monospace, "SF Mono", Consolas, monospace; }
.block, dl { padding: .875rem 1rem; border-radius: .625rem; background: var(--inset); }
.block { display: block; }
.address { font-size: clamp(.8125rem, 3.6vw, 1rem); text-align: center; user-select: all; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .5rem 1rem; font-size: .9375rem; }
dt { color: var(--muted); }

h2 { font-size: 1.125rem; font-weight: 650; }
section { padding-top: 1.25rem; border-top: 1px solid var(--line); }
section > * + * { margin-top: 1rem; }
section > h2 + p { margin-top: .25rem; }
.done { padding: .75rem 1rem; border-left: 3px solid var(--accent); background: var(--inset); }
.rows { padding: 0; border: 1px solid var(--line); border-radius: .625rem; list-style: none; }
.rows li { display: flex; gap: 1rem; justify-content: space-between; margin: 0; padding: .625rem .875rem; }
.rows li + li { border-top: 1px solid var(--line); }
.rows form { flex: none; }
.field + .choices { margin-top: 1.25rem; }
main > .passkey { margin-top: .75rem; }
.passkey > [role=alert]:not([hidden]) { margin-top: .75rem; }

.field { display: block; font-weight: 600; }
.field input {
  display: block; width: 100%; margin: .25rem 0; padding: .625rem .75rem;
  border: 1px solid var(--edge); border-radius: .5rem;
  background: var(--card); color: inherit; font: inherit; font-weight: 400;
}
.field input:focus-visible { outline-offset: -1px; }

fieldset { min-width: 0; padding: 0; border: 0; }
legend { padding: 0; font-weight: 600; }
summary { color: var(--accent); font-size: .9375rem; cursor: pointer; }
.choices { margin-top: .5rem; border: 1px solid var(--line); border-radius: .625rem; }
.choices label { display: flex; gap: .75rem; padding: .625rem .875rem; cursor: pointer; }
.choices label + label { border-top: 1px solid var(--line); }
.choices input {
  flex: none; width: 1.125rem; height: 1.125rem; margin-top: .1875rem; accent-color: var(--accent);
}
.choices .pick { flex-wrap: wrap; gap: .25rem .75rem; align-items: center; }
.pick select {
  flex: 1 1 14rem; min-width: 0; padding: .375rem .5rem; border: 1px solid var(--edge);
  border-radius: .5rem; background: var(--card); color: inherit; font: inherit; font-size: .9375rem;
}
.choices .bucket { padding: .375rem .875rem .375rem 2.75rem; }
.choices label + .bucket { border-top: 0; }
.choices .bucket:nth-last-child(2) { padding-bottom: .875rem; }
.bucket span { flex: 9 1 8rem; overflow: hidden; }
.bucket select { flex: 1 1 11rem; }
.buckets:has([value=all]:checked) .bucket { display: none; }
form > details + details { margin-top: .625rem; }
.lead strong { color: var(--text); }
aside { padding-left: .875rem; border-left: 3px solid var(--accent); font-size: .9375rem; }
aside a { color: var(--accent); text-underline-offset: .2em; }
.badge {
  padding: .125rem .5rem; border-radius: 1rem; background: var(--warn-back); color: var(--warn);
  font-size: .75rem; font-weight: 600; white-space: nowrap;
}

.actions { display: flex; gap: .75rem; }
button { border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
.actions > * {
  flex: 1; padding: .6875rem 1rem; border: 1px solid var(--edge); border-radius: .5rem;
  font-weight: 600; text-align: center; text-decoration: none;
}
.actions > :hover { background: var(--inset); }
.actions > .primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
.actions > .primary:hover { filter: brightness(1.1); }
.link { padding: 0; color: var(--accent); text-decoration: underline; text-underline-offset: .2em; }
`;
