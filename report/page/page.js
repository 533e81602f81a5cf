"use strict";
(() => {
  const table = document.getElementById("targets");
  if (!table) return;
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const filter = document.getElementById("filter");
  const status = document.getElementById("status");

  const applyFilters = () => {
    const text = filter.value.trim().toLowerCase();
    let shown = 0;
    for (const row of rows) {
      const named = row.cells[0].textContent.toLowerCase().includes(text);
      row.hidden = !named || (status.value !== "" && row.dataset.outcome !== status.value);
      if (!row.hidden) shown++;
    }
    document.getElementById("shown").textContent = `${shown} of ${rows.length}`;
  };
  for (const control of [filter, status]) {
    control.hidden = false;
    control.addEventListener("input", applyFilters);
  }
  applyFilters();

  // Cells without a value go last in both directions.
  const { compare } = new Intl.Collator("en", { numeric: true });
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = rows.map((row) => [row.cells[column].dataset.key ?? row.cells[column].textContent, row]);
    keyed.sort(([a], [b]) => (a === "") - (b === "") || sign * compare(a, b));
    body.replaceChildren();
    for (const [, row] of keyed) body.append(row);
  }));
})();
