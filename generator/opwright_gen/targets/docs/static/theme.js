// Runs before the first paint, so that a chosen theme never flashes.
(() => {
  const page = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const KEY = "opwright-theme";
  page.classList.add("js");
  try {
    page.dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Storage is forbidden, so a choice lasts for one page.
  }

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const isDark = () => (page.dataset.theme ? page.dataset.theme === "dark" : system.matches);
    const announce = () => button.setAttribute("aria-pressed", isDark());
    announce();
    system.addEventListener("change", announce);
    button.addEventListener("click", () => {
      const dark = !isDark();
      page.dataset.theme = dark === system.matches ? "" : dark ? "dark" : "light";
      announce();
      try {
        localStorage.setItem(KEY, page.dataset.theme);
      } catch {
        // As above.
      }
    });
  });
})();
