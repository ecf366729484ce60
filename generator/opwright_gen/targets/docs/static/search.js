// Search by name and text. The index is loaded when the box is first used.
(() => {
  const MOST_SHOWN = 40;
  const { root } = document.documentElement.dataset;
  const [box, found, results, tally] = ["search", "found", "results", "tally"].map((id) =>
    document.getElementById(id),
  );
  let ops = null;
  let loading = null;
  let chosen = 0;

  // `bias_add`, `BiasAdd` and "bias add" are one name.
  const squeeze = (text) => text.toLowerCase().replace(/[\s_.]/g, "");
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const spaced = (text) => ` ${wordsOf(text).join(" ")}`;

  function load() {
    loading ??= new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = `${root}static/search-index.js`;
      script.onload = () => {
        ops = window.opwrightOps.map(([name, path, call, others, summary, text, deprecated]) => ({
          ...{ name, path, call, summary, deprecated },
          names: [name, ...others].map(squeeze),
          fullName: squeeze(call),
          callWords: spaced(call),
          summaryWords: spaced(summary),
          textWords: spaced(text),
        }));
        resolve();
      };
      document.head.append(script);
    });
    return loading;
  }

  function wordScore(op, word) {
    if (op.callWords.includes(` ${word}`)) return 30;
    if (op.names.some((name) => name.includes(word))) return 20;
    if (op.summaryWords.includes(` ${word}`)) return 10;
    return op.textWords.includes(` ${word}`) ? 2 : 0;
  }

  function score(op, query, whole, words) {
    if (op.name === query) return 2000;
    if (op.names[0] === whole) return 1100;
    if (op.names.includes(whole) || [whole, `ops${whole}`].includes(op.fullName)) return 1000;
    if (op.names.some((name) => name.startsWith(whole))) return 600;
    if (op.names.some((name) => name.includes(whole))) return 400;
    const scores = words.map((word) => wordScore(op, word));
    return scores.length && scores.every(Boolean) ? scores.reduce((a, b) => a + b) : 0;
  }

  function matches(query) {
    const [whole, words] = [squeeze(query), wordsOf(query)];
    return ops
      .map((op) => [whole ? score(op, query, whole, words) : 0, op])
      .filter(([points]) => points)
      .sort(([p, a], [q, b]) => q - p || a.deprecated - b.deprecated || a.name.length - b.name.length)
      .map(([, op]) => op);
  }

  function add(parent, tag, text, pattern) {
    const element = parent.appendChild(document.createElement(tag));
    (pattern ? text.split(pattern) : [text]).forEach((piece, index) => {
      if (index % 2) add(element, "mark", piece);
      else element.append(piece);
    });
    return element;
  }

  function choose(index) {
    const options = results.children;
    options[chosen]?.setAttribute("aria-selected", false);
    chosen = options.length ? (index + options.length) % options.length : 0;
    options[chosen]?.setAttribute("aria-selected", true);
    options[chosen]?.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  function show(open) {
    found.hidden = !open;
    box.setAttribute("aria-expanded", open);
    if (!open) box.removeAttribute("aria-activedescendant");
  }

  async function update() {
    await load();
    const query = box.value.trim();
    const all = matches(query);
    const words = wordsOf(query);
    const pattern = words.length ? new RegExp(`(${words.join("|")})`, "iu") : null;
    results.replaceChildren();
    all.slice(0, MOST_SHOWN).forEach((op, index) => {
      const option = add(results, "a", "");
      Object.assign(option, { href: root + op.path, id: `result-${index}`, tabIndex: -1 });
      option.setAttribute("role", "option");
      add(option, "strong", op.name, pattern);
      add(option, "code", op.deprecated ? `${op.call} (deprecated)` : op.call);
      add(option, "span", op.summary, pattern);
    });
    show(Boolean(query));
    const count = all.length === 1 ? "1 op" : `${all.length} ops`;
    const cut = all.length > MOST_SHOWN ? `; the best ${MOST_SHOWN} are shown` : "";
    tally.textContent = all.length ? count + cut : `No op matches “${query}”.`;
    if (query) choose(0);
  }

  box.addEventListener("focus", update);
  box.addEventListener("input", update);
  box.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      choose(chosen + (event.key === "ArrowDown" ? 1 : -1));
    } else if (event.key === "Enter") {
      await load(); // a fast typist gets here before the index does
      results.children[chosen]?.click();
    } else if (event.key === "Escape") {
      box.value = "";
      box.blur();
    }
  });
  box.addEventListener("blur", () => show(false));
  found.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey;
    if (modified ? event.key === "k" : event.key === "/" && event.target !== box) {
      event.preventDefault();
      box.focus();
      box.select();
    }
  });
})();
