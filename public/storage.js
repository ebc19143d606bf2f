// Projects that the user chose to keep in this browser, and which of them this tab has open.

const [DATABASE, STORE, OPEN] = ["touchstone", "projects", "touchstone-open"];

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/**
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} action
 */
async function inStore(action) {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
  const database = await result(opening);
  const transaction = database.transaction(STORE, "readwrite");
  const request = action(transaction.objectStore(STORE));
  // A full disk shows only when the transaction ends.
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
  return request.result;
}

/** Looks first, since opening the database would create it. @returns {Promise<File[]>} */
export async function keptProjects() {
  return (await indexedDB.databases()).some(({ name }) => name === DATABASE) ? inStore((store) => store.getAll()) : [];
}

/** @param {File} project */
export const keepProject = (project) => inStore((store) => store.put(project, project.name));

/** @param {string} name */
export const deleteProject = (name) => inStore((store) => store.delete(name));

export const deleteEverything = () => result(indexedDB.deleteDatabase(DATABASE));

/** @param {string | undefined} name What a reload should open again. */
export function setOpen(name) {
  if (name === undefined) sessionStorage.removeItem(OPEN);
  else sessionStorage.setItem(OPEN, name);
}

export const getOpen = () => sessionStorage.getItem(OPEN) ?? undefined;

/**
 * @param {string} path One of the site's own files.
 * @param {string} name
 */
export async function siteFile(path, name) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`${path} could not be loaded`);
  return new File([await response.blob()], name);
}
