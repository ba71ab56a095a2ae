const END_MARKER = '...';

/**
 * A file whose writer stopped early is often valid YAML with fewer rules. It shows in the ending: the old file went on
 * for longer. YAML's end marker says for certain that a file is whole, so once it has been there it must stay.
 */
export function looksCutShort(text: string, previous: string): boolean {
  const [lines, oldLines] = [settingLines(text), settingLines(previous)];
  const last = lines.at(-1) ?? '';
  if (last === END_MARKER) return false;
  if (oldLines.at(-1) === END_MARKER) return true;

  const [lost, added] = [endingMissingFrom(lines, oldLines), endingMissingFrom(oldLines, lines)];
  const stopsInOldLine = !text.endsWith('\n') && lost.some((old) => old.startsWith(last));
  return lost.length > added.length || stopsInOldLine;
}

/** The lines at the end of `lines` that `others` lacks. */
function endingMissingFrom(others: readonly string[], lines: readonly string[]): string[] {
  const known = new Set(others);
  return lines.slice(lines.findLastIndex((line) => known.has(line)) + 1);
}

/** Each line that is not blank or a comment, after those it is indented under, so that two roles' lines differ. */
function settingLines(text: string): string[] {
  let open: { indent: number; place: string }[] = [];
  const lines = text.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  return lines.map((line) => {
    // A list's items may stand at the indent of its key.
    const indent = line.search(/[^\s-]|$/);
    open = open.filter((parent) => parent.indent < indent);
    const place = (open.at(-1)?.place.concat('\n') ?? '') + line.trim();
    open.push({ indent, place });
    return place;
  });
}
