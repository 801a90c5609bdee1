// Light or dark: the system's, until a person chooses the other.
import { createContext } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { stored } from "./stored.ts";

type Theme = "light" | "dark";

const KEY = "escouade-theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (prefersDark.matches ? "dark" : "light");

export const ThemeContext = createContext<Theme>("light");

export function useTheme(): [Theme, () => void] {
  const [system, setSystem] = useState(systemTheme);
  const [chosen, setChosen] = useState(() => stored((storage) => storage.getItem(KEY)));
  const theme = chosen === "light" || chosen === "dark" ? chosen : system;
  useEffect(() => prefersDark.addEventListener("change", () => setSystem(systemTheme())), []);
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme), [theme]);
  const toggle = (): void => {
    const other = theme === "dark" ? "light" : "dark";
    setChosen(other === system ? null : other);
    stored((storage) => (other === system ? storage.removeItem(KEY) : storage.setItem(KEY, other)));
  };
  return [theme, toggle];
}
