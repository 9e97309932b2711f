// The filter of a page's reasons, and what mdBook's frame needs for screen readers and keyboards.
(() => {
  "use strict";

  /**
   * @param {string} selector
   * @param {ParentNode} within
   * @returns {HTMLElement[]}
   */
  const all = (selector, within = document) =>
    [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

  const FILTER_CONTROLS = `
    <input type="search" name="text" aria-label="Filter by text" placeholder="Filter by reason or text">
    <select name="type" aria-label="Filter by type">
      <option value="">Any type</option><option>Normal</option><option>Warning</option>
    </select>
    <output aria-live="polite"></output>`;

  /** @param {HTMLFormElement} form */
  function addFilter(form) {
    form.innerHTML = FILTER_CONTROLS;
    const rows = all("tr[data-types]").map((row) => ({ row, text: row.textContent.toLowerCase() }));
    const apply = () => {
      const values = new FormData(form);
      const words = String(values.get("text")).toLowerCase().split(/\s+/);
      const type = String(values.get("type"));
      for (const { row, text } of rows) {
        row.hidden = !(row.dataset.types?.includes(type) && words.every((w) => text.includes(w)));
      }
      const shown = rows.filter(({ row }) => !row.hidden).length;
      for (const group of all("section.group")) {
        group.hidden = shown < rows.length && !group.querySelector("tr[data-types]:not([hidden])");
      }
      for (const count of all("output", form)) count.textContent = `${shown} of ${rows.length}`;
    };
    form.addEventListener("input", apply);
    form.addEventListener("submit", (event) => event.preventDefault());
    keepKeys(form);
    apply();
  }

  /**
   * mdBook turns the page on an arrow key, even in a field.
   * @param {HTMLElement} form
   */
  function keepKeys(form) {
    form.addEventListener("keydown", (event) => event.stopPropagation());
  }

  /** A reason's page has no line in the sidebar, so its list stands for it. */
  function revealInSidebar() {
    if (!document.querySelector("h1.reason")) return;
    const list = new URL("index.html", location.href).href;
    const link = all("#mdbook-sidebar a").find((a) => a instanceof HTMLAnchorElement && a.href === list);
    link?.classList.add("active");
    for (let item = link?.closest("li"); item; item = item.parentElement?.closest("li")) {
      item.classList.add("expanded");
    }
  }

  function mendFrame() {
    for (const toggle of all("#mdbook-sidebar-toggle")) toggle.setAttribute("role", "button");
    for (const dark of all("#mdbook-theme-navy")) dark.textContent = "Dark";
    for (const box of all("#mdbook-searchbar")) box.setAttribute("placeholder", "Search");
    // What scrolls sideways must be reachable without a mouse.
    const measure = () => {
      for (const area of all("main pre > code, main .flow, main .table-wrapper")) {
        if (area.scrollWidth > area.clientWidth) area.tabIndex = 0;
      }
    };
    addEventListener("resize", measure);
    addEventListener("load", measure);
  }

  for (const form of all("form.filter")) if (form instanceof HTMLFormElement) addFilter(form);
  all("form.lookup").forEach(keepKeys);
  revealInSidebar();
  mendFrame();
})();
