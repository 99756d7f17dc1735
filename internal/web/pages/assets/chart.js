// Makes each chart, ranking and matrix one tab stop, with arrow keys inside it. Its marks are links, so Enter needs no help.
"use strict";
{
  /** @typedef {HTMLElement | SVGElement} Mark */

  /** @param {Mark} mark @returns {number} its step in a chart, or its column in a matrix or a ranking */
  const columnOf = (mark) => Number(mark.dataset.step ?? mark.closest("td, th")?.cellIndex ?? mark.matches(".mark"));

  /** @param {Mark[][]} rows the nearest first @param {Mark} from @returns {Mark | undefined} the first in its column, or else the nearest to it */
  const nearest = (rows, from) => {
    const distance = (/** @type {Mark} */ mark) => Math.abs(columnOf(mark) - columnOf(from));
    return rows.flat().sort((a, b) => distance(a) - distance(b))[0];
  };

  /** @param {Element} figure */
  const makeOneStop = (figure) => {
    const isChart = figure.matches(".chart");
    /** @type {Mark[][]} */
    const rows = [...figure.querySelectorAll(".trace, li, tr")].map((row) => [...row.querySelectorAll("a")]).filter((row) => row.length > 0);
    const marks = rows.flat();
    if (marks.length === 0) return;
    // A chart's first series is at the bottom of its stacks.
    if (isChart) rows.reverse();

    let stop = marks[0];
    for (const mark of marks) mark.tabIndex = mark === stop ? 0 : -1;
    figure.closest(".scroll")?.removeAttribute("tabindex");
    figure.closest(".block")?.querySelector(".skip-marks")?.remove();
    figure.setAttribute("aria-description", "Arrow keys, Home and End move between the figures. Enter opens one.");

    // On the figure, not the SVG: Chromium makes a tab stop of any SVG element that listens for focus.
    figure.addEventListener("focusin", (event) => {
      stop.tabIndex = -1;
      stop = marks.find((mark) => mark === event.target) ?? stop;
      stop.tabIndex = 0;
    });
    figure.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
      const at = rows.findIndex((row) => row.includes(stop));
      const row = rows[at];
      const ends = isChart ? row : marks;
      /** @type {Record<string, () => Mark | undefined>} */
      const moves = {
        ArrowLeft: () => row[row.indexOf(stop) - 1],
        ArrowRight: () => row[row.indexOf(stop) + 1],
        ArrowUp: () => nearest(rows.slice(0, at).reverse(), stop),
        ArrowDown: () => nearest(rows.slice(at + 1), stop),
        Home: () => ends[0],
        End: () => ends.at(-1),
      };
      if (event.key in moves) {
        event.preventDefault();
        moves[event.key]()?.focus();
      }
    });
  };

  document.querySelectorAll(".chart, .ranks, .matrix").forEach(makeOneStop);
}
