// A site's localStorage, IndexedDB and private file system, read and written whole.

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = (event) => reject(event.target.error);
  });

async function readDatabase(name) {
  const opening = indexedDB.open(name);
  // It was deleted a moment ago, and opening it must not make it again.
  opening.onupgradeneeded = () => opening.transaction.abort();
  const database = await done(opening);
  database.onversionchange = () => database.close();
  try {
    const names = [...database.objectStoreNames];
    const transaction = names.length && database.transaction(names);
    const stores = names.map(async (name) => {
      const store = transaction.objectStore(name);
      const indexes = [...store.indexNames].map((name) => {
        const { keyPath, unique, multiEntry } = store.index(name);
        return { name, keyPath, unique, multiEntry };
      });
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(done));
      const { keyPath, autoIncrement } = store;
      return { name, keyPath, autoIncrement, indexes, keys, values };
    });
    return { name, version: database.version, stores: await Promise.all(stores) };
  } finally {
    database.close();
  }
}

async function writeDatabase({ name, version, stores }) {
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
      const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      values.forEach((value, at) => store.put(value, keyPath === null ? keys[at] : undefined));
    }
  };
  (await done(opening)).close();
}

// Only a secure page has the private file system.
const fileRoot = () => navigator.storage?.getDirectory();

async function readFiles(folder) {
  const entries = [];
  for await (const [name, entry] of folder ?? []) {
    if (entry.kind === "directory") entries.push({ name, entries: await readFiles(entry) });
    else entries.push({ name, content: await (await entry.getFile()).arrayBuffer() });
  }
  return entries;
}

async function writeFiles(folder, entries) {
  for (const { name, entries: inner, content } of entries) {
    if (inner) await writeFiles(await folder.getDirectoryHandle(name, { create: true }), inner);
    else {
      const file = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await file.write(content);
      await file.close();
    }
  }
}

async function read() {
  const names = (await indexedDB.databases()).map(({ name }) => name).sort();
  return {
    local: Object.keys(localStorage).sort().map((key) => [key, localStorage.getItem(key)]),
    databases: await Promise.all(names.map(readDatabase)),
    files: await readFiles(await fileRoot()),
  };
}

// A stored Blob dies with its database, so each is replaced by a copy in memory.
async function withOwnBlobs(value, seen = new Set()) {
  if (value instanceof Blob) {
    const bytes = [await value.arrayBuffer()];
    return value instanceof File ? new File(bytes, value.name, value) : new Blob(bytes, value);
  }
  if (value === null || typeof value !== "object" || ArrayBuffer.isView(value) || seen.has(value)) return value;
  seen.add(value);
  if (value instanceof Map || value instanceof Set) {
    return new value.constructor(await withOwnBlobs([...value], seen));
  }
  for (const [key, inner] of Object.entries(value)) {
    if (typeof inner === "object") value[key] = await withOwnBlobs(inner, seen);
  }
  return value;
}

async function write({ local, databases, files }) {
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const database of databases) await writeDatabase(database);
  await writeFiles(await fileRoot(), files);
}

function toBase64(bytes) {
  // Chrome has it from version 140.
  if (bytes.toBase64) return bytes.toBase64();
  const pieces = [];
  for (let at = 0; at < bytes.length; at += 8192) {
    pieces.push(String.fromCharCode.apply(null, bytes.subarray(at, at + 8192)));
  }
  return btoa(pieces.join(""));
}

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

// As JSON. Whatever JSON lacks becomes {$: its type, v: its value}.
async function encode(whole, mostBytes) {
  const blobs = [];
  const around = new Set();
  let size = 0;
  const count = (bytes) => {
    if ((size += bytes) > mostBytes) throw new Error("too large");
  };
  const plain = (value) => {
    if (typeof value === "string") count(value.length);
    if (value === null || typeof value === "string" || typeof value === "boolean") return value;
    if (Number.isFinite(value)) return value;
    if (typeof value !== "object") return { $: typeof value, v: String(value) };
    if (around.has(value)) throw new Error("it holds an object that contains itself");
    around.add(value);
    const encoded = plainObject(value, Object.prototype.toString.call(value).slice(8, -1));
    around.delete(value);
    return encoded;
  };
  const plainObject = (value, $) => {
    if ($ === "Array") return Array.from(value, plain);
    if ($ === "Object") {
      const entries = Object.entries(value).map(([key, inner]) => [key, plain(inner)]);
      return "$" in value ? { $, v: entries } : Object.fromEntries(entries);
    }
    if ($ === "Date") return { $, v: plain(value.getTime()) };
    if ($ === "RegExp") return { $, v: [value.source, value.flags] };
    if ($ === "Error") return { $, v: value.message };
    if ($ === "Map" || $ === "Set") return { $, v: plain([...value]) };
    if ($ === "ArrayBuffer" || ArrayBuffer.isView(value)) {
      count(value.byteLength);
      const bytes = new Uint8Array(value.buffer ?? value, value.byteOffset, value.byteLength);
      return { $, base64: toBase64(bytes) };
    }
    if (value instanceof Blob) {
      count(value.size);
      const encoded = { $, type: value.type, name: value.name, lastModified: value.lastModified };
      blobs.push([encoded, value]);
      return encoded;
    }
    throw new Error(`it holds a ${$}, which the browser lets nobody copy`);
  };
  const encoded = plain(whole);
  for (const [into, blob] of blobs) into.base64 = toBase64(new Uint8Array(await blob.arrayBuffer()));
  return JSON.stringify(encoded);
}

function decode(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(decode);
  const { $, v, base64 } = value;
  if (base64 !== undefined && $) {
    const { buffer } = fromBase64(base64);
    if ($ === "File") return new File([buffer], value.name, value);
    if ($ === "Blob") return new Blob([buffer], value);
    return $ === "ArrayBuffer" ? buffer : new globalThis[$](buffer);
  }
  switch ($) {
    case "undefined": return undefined;
    case "number": return Number(v);
    case "bigint": return BigInt(v);
    case "RegExp": return new RegExp(...v);
    case "Date": case "Error": case "Map": case "Set": return new globalThis[$](decode(v));
  }
  return Object.fromEntries(($ ? v : Object.entries(value)).map(([key, inner]) => [key, decode(inner)]));
}
