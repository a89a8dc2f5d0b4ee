// The service worker: it keeps one whole build, and serves that with or without a network.

/** From tools/build.ts: the files, and a hash of their contents. */
declare const BUILD: { files: string[]; hash: string };

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const scope = self as unknown as {
  registration: { scope: string };
  skipWaiting(): Promise<void>;
  addEventListener(name: string, listener: (event: WorkerEvent) => void): void;
};

// Other pages of the same host share its caches.
const prefix = `gradstep ${scope.registration.scope} `;
const cacheName = prefix + BUILD.hash;

async function keepBuild() {
  const cache = await caches.open(cacheName);
  await cache.addAll(BUILD.files.map((file) => new Request(file, { cache: "no-cache" })));
  await scope.skipWaiting();
}

async function dropOldBuilds() {
  for (const name of await caches.keys()) {
    if (name.startsWith(prefix) && name !== cacheName) await caches.delete(name);
  }
}

scope.addEventListener("install", (event) => event.waitUntil(keepBuild()));
scope.addEventListener("activate", (event) => event.waitUntil(dropOldBuilds()));
scope.addEventListener("fetch", (event) => {
  const kept = caches.match(event.request, { cacheName, ignoreSearch: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});

export {};
