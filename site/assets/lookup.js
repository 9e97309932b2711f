// The paste box: from a line of `kubectl get events` to the page of its reason.
(() => {
  "use strict";

  /**
   * @typedef {object} Entry
   * @property {string} reason
   * @property {string} title The controller's.
   * @property {string} page
   * @property {string[]} hints Kinds and controller names, which tell controllers apart.
   * @property {string[][]} messages The fixed parts of each.
   */

  /** Fixed text shorter than this could be in any line. */
  const MIN_TELLING_TEXT = 8;
  const MAX_CHOICES = 20;

  /** @type {(text: string) => string} */
  const squeezed = (text) => text.replace(/\s+/g, " ");

  /**
   * Where `word` stands in `line` as a whole word, or -1.
   * @param {string} line
   * @param {string} word
   */
  function findWord(line, word) {
    for (let at = line.indexOf(word); at >= 0; at = line.indexOf(word, at + 1)) {
      if (!/[\w-]/.test(line.charAt(at - 1) + line.charAt(at + word.length))) return at;
    }
    return -1;
  }

  /**
   * How much fixed text a message has, if all of it is in `line` in order.
   * @param {string} line
   * @param {string[]} parts
   */
  function matchedLength(line, parts) {
    let at = 0;
    for (const part of parts.map((text) => squeezed(text).trim())) {
      at = line.indexOf(part, at);
      if (at < 0) return 0;
      at += part.length;
    }
    return parts.join("").length;
  }

  /**
   * The evidence for an entry, strongest first.
   * @param {string} line
   * @param {Entry} entry
   * @returns {number[] | undefined}
   */
  function evidence(line, entry) {
    const lower = line.toLowerCase();
    const at = findWord(line, entry.reason);
    const isNamed = at >= 0 || lower === entry.reason.toLowerCase();
    const message = Math.max(0, ...entry.messages.map((parts) => matchedLength(line, parts)));
    // In a line of kubectl's, the word after the type is the reason, whatever the message says.
    const column = /(?:^|\s)(?:Normal|Warning) (?=\S+ (?:\S+\/\S+|\d+[smhd]))/.exec(line);
    const isInColumn = column !== null && at === column.index + column[0].length;
    const isOtherReason = column !== null && !isInColumn;
    if (isOtherReason || (!isNamed && message < MIN_TELLING_TEXT)) return undefined;
    const hints = entry.hints.filter((hint) => findWord(lower, hint.toLowerCase()) >= 0);
    const isObject = hints.some((hint) => lower.includes(`${hint.toLowerCase()}/`));
    return [Number(isNamed), Number(isObject), message, hints.length];
  }

  /** @type {(first: number[], second: number[]) => number} */
  const compare = (first, second) => first.map((n, i) => n - second[i]).find((d) => d !== 0) ?? 0;

  /**
   * @param {string} text
   * @param {Entry[]} entries
   * @returns {Entry[]} The best, or several that are as good.
   */
  function lookUp(text, entries) {
    const line = squeezed(text).trim();
    const found = entries.flatMap((entry) => {
      const score = evidence(line, entry);
      return score ? [{ entry, score }] : [];
    });
    found.sort((a, b) => compare(b.score, a.score));
    return found.filter(({ score }) => compare(score, found[0].score) === 0).map((f) => f.entry);
  }

  /** @param {Entry} entry */
  function choice(entry) {
    const item = document.createElement("li");
    const link = Object.assign(document.createElement("a"), { href: entry.page, className: "reason" });
    link.append(entry.reason);
    item.append(link, ` of ${entry.title}`);
    return item;
  }

  const box = document.getElementById("lookup-line");
  const answer = document.getElementById("lookup-answer");
  if (!(box instanceof HTMLInputElement) || !answer) return;

  const go = () => {
    const found = lookUp(box.value, Reflect.get(window, "evcatReasons"));
    if (found.length === 1) return location.assign(found[0].page);
    const list = document.createElement("ul");
    list.append(...found.slice(0, MAX_CHOICES).map(choice));
    const none = "No reason here fits that. It may come from another controller, or from Kubernetes.";
    answer.replaceChildren(found.length ? "Which one is it?" : none, list);
  };
  box.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    go();
  });
  box.addEventListener("input", (event) => {
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") go();
  });
})();
