import { byId } from "./dom.js";

const tabs = Array.from(document.querySelectorAll<HTMLElement>("[role=tab]"));

export function selectTab(id: string): void {
  for (const tab of tabs) {
    const panel = byId(tab.getAttribute("aria-controls") as string);
    panel.hidden = panel.id !== id;
    [tab.ariaSelected, tab.tabIndex] = [`${!panel.hidden}`, panel.hidden ? -1 : 0];
  }
}

export function startTabs(): void {
  tabs.forEach((tab, index) => {
    tab.onclick = () => selectTab(tab.getAttribute("aria-controls") as string);
    tab.onkeydown = ({ key }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const next = tabs[(index + (key === "ArrowRight" ? 1 : tabs.length - 1)) % tabs.length];
      next.focus();
      next.click();
    };
  });
}
