/** The names of the cases that hold every word. */
export function cases(words: string, onlyGoals: boolean): string[];

/** Times a case, and gives its row of the table. */
export function time(name: string): Promise<string[]>;
