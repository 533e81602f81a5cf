"use strict";
(() => {
  // A link to a finding unfolds what it lies in.
  const reveal = () => {
    const target = document.getElementById(location.hash.slice(1));
    if (!target?.closest("details")) return;
    for (let e = target; (e = e.parentElement.closest("details")); ) e.open = true;
    target.scrollIntoView();
  };
  addEventListener("hashchange", reveal);
  reveal();

  // Nothing can be unfolded on paper.
  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...unfolded, ...document.querySelectorAll("details:not([open])")];
    for (const details of unfolded) details.open = true;
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded.splice(0)) details.open = false;
  });

  const table = document.getElementById("targets");
  if (!table) return;
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headers = [...table.tHead.rows[0].cells];
  const filter = document.getElementById("filter");
  const status = document.getElementById("status");

  // Back in the list, the keyboard is where it left it.
  let left;
  body.addEventListener("click", (event) => (left = event.target.closest("a") ?? left));
  addEventListener("hashchange", () => left?.checkVisibility() && left.focus());

  // The controls and the rows both follow one view, which outlasts a reload of
  // the same rows where the browser lets a page store it.
  let digest = 0;
  for (const letter of body.innerHTML) digest = (digest * 31 + letter.codePointAt(0)) | 0;
  const storeKey = `agentready ${location.pathname} ${digest}`;
  const view = { text: "", status: "", column: headers.findIndex((h) => h.hasAttribute("aria-sort")), sign: 1 };
  try {
    Object.assign(view, JSON.parse(sessionStorage.getItem(storeKey)));
  } catch {}
  const change = (changes) => {
    Object.assign(view, changes);
    try {
      sessionStorage.setItem(storeKey, JSON.stringify(view));
    } catch {}
  };

  const applyFilters = () => {
    if (filter.value !== view.text) filter.value = view.text;
    status.value = view.status;
    const text = view.text.trim().toLowerCase();
    let shown = 0;
    for (const row of rows) {
      const named = row.cells[0].dataset.key.toLowerCase().includes(text);
      row.hidden = !named || (view.status !== "" && !row.dataset.outcomes.split(" ").includes(view.status));
      if (!row.hidden) shown++;
    }
    document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
    const terms = [text && `named "${text}"`, view.status && `status ${status.selectedOptions[0].text}`].filter(Boolean);
    document.getElementById("filtered").textContent = terms.length ? `Only: ${terms.join(", ")}` : "";
  };
  for (const control of [filter, status]) {
    control.hidden = false;
    control.addEventListener("input", () => {
      change({ text: filter.value, status: status.value });
      applyFilters();
    });
  }
  addEventListener("pageshow", applyFilters);
  applyFilters();

  // Cells without a value go last in both directions.
  const { compare } = new Intl.Collator("en", { numeric: true });
  const applySort = () => {
    const { column, sign } = view;
    if (!headers[column]) return;
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = rows.map((row) => [row.cells[column].dataset.key ?? row.cells[column].textContent, row]);
    keyed.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
    body.replaceChildren();
    for (const [, row] of keyed) body.append(row);
  };
  headers.forEach((header, column) => header.addEventListener("click", () => {
    change({ column, sign: view.column === column ? -view.sign : 1 });
    applySort();
  }));
  applySort();
})();
