// A shared link carries the poem itself, so it outlasts the model that wrote it.
// It does so after the #, which a browser never sends to the server.

const PREFIX = "#poem=";

export async function makeLink(shared) {
  const packed = await pipe(JSON.stringify(shared), new CompressionStream("deflate"));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const text = btoa(String.fromCharCode(...bytes)).replaceAll("+", "-").replaceAll("/", "_");
  return new URL(PREFIX + text.replaceAll("=", ""), location.href).href;
}

export const hasLink = () => location.hash.startsWith(PREFIX);

/** What the page's address shares. Throws if it was cut short. */
export async function readLink() {
  const text = location.hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return pipe(bytes, new DecompressionStream("deflate")).json();
}

function pipe(data, through) {
  return new Response(new Blob([data]).stream().pipeThrough(through));
}
