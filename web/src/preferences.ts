/** Choices that belong to the reader rather than to a link. Storage may be switched off. */

type Preference = "locale" | "theme";

export function recall(name: Preference): string | null {
  try {
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

export function remember(name: Preference, value: string): void {
  try {
    localStorage.setItem(name, value);
  } catch {
    // The choice then lasts as long as the page.
  }
}
