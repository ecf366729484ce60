// The sidebar, which every page builds from one shared list, and small aids to reading.
(() => {
  const { root, page } = document.documentElement.dataset;
  const sidebar = document.getElementById("sidebar");
  const menu = document.getElementById("menu");

  function addLink(parent, text, path) {
    const link = parent.appendChild(document.createElement("a"));
    link.textContent = text;
    link.href = root + path;
    return link;
  }

  function fillSidebar() {
    for (const [title, path, ops] of window.opwrightGroups) {
      const group = addLink(sidebar, title, path);
      group.className = "group";
      group.dataset.count = ops.length || "";
      if (path === page || ops.some(([, opPath]) => opPath === page)) {
        const list = sidebar.appendChild(document.createElement("div"));
        for (const [name, opPath] of ops) addLink(list, name, opPath);
      }
    }
    sidebar.querySelector(`a[href="${root}${page}"]`)?.setAttribute("aria-current", "page");
  }

  function centreSidebar() {
    const below = sidebar.querySelector("[aria-current]")?.offsetTop ?? 0;
    if (below > sidebar.clientHeight * 0.8) sidebar.scrollTop = below - sidebar.clientHeight / 2;
  }

  function showMenu(open) {
    menu.setAttribute("aria-expanded", open);
    sidebar.classList.toggle("open", open);
    document.getElementById("content").inert = open;
    centreSidebar();
  }

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.closest("details");
    if (fold && !fold.open) {
      fold.open = true;
      target.scrollIntoView();
    }
  }

  // A long name may wrap between its words, and not in the middle of one.
  function allowBreaks(element) {
    const words = element.textContent.split(/(?<=[a-z])(?=[A-Z])/);
    element.replaceChildren(...words.flatMap((word) => [word, document.createElement("wbr")]));
  }

  fillSidebar();
  document.querySelectorAll("h1, .names a, #sidebar div a, .outline a").forEach(allowBreaks);
  centreSidebar();
  revealTarget();
  // What scrolls sideways must be reachable from the keyboard.
  for (const box of document.querySelectorAll("pre, .scroll, math[display=block]")) {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  }
  addEventListener("hashchange", revealTarget);
  menu.addEventListener("click", () => showMenu(!sidebar.classList.contains("open")));
  matchMedia("(max-width: 56rem)").addEventListener("change", () => showMenu(false));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && sidebar.classList.contains("open")) {
      showMenu(false);
      menu.focus();
    }
  });
})();
