export const STYLE = `
* { box-sizing: border-box; }
body { --accent: #2c6547; --tint: #e7f0e6; --line: #e2e0d5; margin: 0; background: #faf8f1; color: #23291f;
  font: 16px/1.5 system-ui, sans-serif; }
body.redesigned { --accent: #9a4423; --tint: #f8e8dd; background: #fffaf6; }
a { color: var(--accent); }
header { display: flex; flex-wrap: wrap; gap: 1rem; justify-content: space-between; align-items: baseline;
  padding: 1rem max(1.5rem, 50vw - 27rem); background: var(--accent); }
header a { color: white; text-decoration: none; }
header nav { display: flex; gap: 1.5rem; }
.brand, h1, h2 { font-family: Georgia, serif; font-weight: normal; }
.brand { font-size: 1.5rem; }
main, footer { max-width: 57rem; margin: auto; padding: 0.5rem 1.5rem; }
footer { padding-block: 2rem; font-size: 0.85rem; }
footer, .count, .reference, dt, th { color: #62695c; }
input, select, textarea, button { padding: 0.4rem 0.8rem; border: 1px solid #b9bcae; border-radius: 6px;
  background: white; font: inherit; }
button { border-color: transparent; background: var(--accent); color: white; cursor: pointer; }
button:disabled { opacity: 0.35; cursor: default; }
.toolbar, .categories, .pager { display: flex; flex-wrap: wrap; gap: 0.75rem; align-items: center; margin-block: 1rem; }
.count { margin: 0 0 0 auto; }
.pager { justify-content: center; }
.badge, .categories a { padding: 0.15rem 0.7rem; border-radius: 1rem; background: var(--tint); color: var(--accent);
  font-size: 0.9rem; text-decoration: none; }
.categories [aria-current] { background: var(--accent); color: white; }
table, dl, .panel, .card { border: 1px solid var(--line); border-radius: 10px; background: white; }
table { width: 100%; border-spacing: 0; }
th, td { padding: 0.55rem 1rem; text-align: left; }
th { font-size: 0.85rem; }
td { border-top: 1px solid var(--line); }
.amount { text-align: right; font-variant-numeric: tabular-nums; }
dl, .panel { display: grid; gap: 0.5rem; max-width: 28rem; padding: 1.25rem; }
dl { grid-template-columns: 8rem 1fr; }
dd { margin: 0; }
.cards { display: grid; grid-template-columns: repeat(auto-fill, minmax(12rem, 1fr)); gap: 1rem; padding: 0; }
.card { display: grid; gap: 0.3rem; justify-items: start; align-content: start; padding: 1rem; }
.card h2, .card p { margin: 0; }
.card h2 { font-size: 1.2rem; }
.notice { padding: 1rem; border-radius: 10px; background: var(--tint); }
`;
