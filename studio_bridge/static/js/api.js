// Requests to Studio's server. Each carries the token, so images come as blobs.

import { token } from "./session.js";

export class Refused extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token()}` };
  const response = await fetch(`/api${path}`, { ...options, headers }).catch(() => {
    throw new Refused(0, "Studio is not answering. Run `squiggle studio` to open it again.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refused(response.status, error ?? "Studio met a fault. Its terminal has the details.");
}

export const queryOf = (fields) =>
  new URLSearchParams(Object.entries(fields).filter(([, value]) => value));

export async function get(path, query = {}) {
  return (await request(`${path}?${queryOf(query)}`)).json();
}

export async function post(path, body = {}, options = {}) {
  return (await request(path, { ...options, method: "POST", body: JSON.stringify(body) })).json();
}

/** Null where there is no such file. */
export async function getBlob(path) {
  const response = await request(path);
  return response.status === 204 ? null : response.blob();
}
