/** Markup that is safe to put in a page. */
export class Html {
  constructor(readonly text: string) {}
}

type Content = Html | string | number | readonly Content[];

/** A template in which every value is text, unless it is Html already. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(String.raw({ raw: parts }, ...values.map(render)));
}

export function table(head: readonly string[], rows: readonly (readonly Content[])[]): Html {
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return markup`<div class="table"><table>
    <thead><tr>${head.map((name) => markup`<th>${name}</th>`)}</tr></thead>
    <tbody>${body}</tbody>
  </table></div>`;
}

function render(content: Content): string {
  if (content instanceof Html) return content.text;
  if (typeof content === 'object') return content.map(render).join('');
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
