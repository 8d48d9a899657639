/** Calls the server's JSON API; a failure is thrown with the server's message. */
export async function call(name, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body ? { method: "POST", headers, body: JSON.stringify(body) } : {};
  let response, answer;
  try {
    response = await fetch(`api/${name}`, options);
    answer = await response.json();
  } catch (cause) {
    throw new Error("no answer from the server", { cause });
  }
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
