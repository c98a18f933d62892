import { useEffect, useState, useSyncExternalStore } from 'react';
import { keyOf, type Place } from '../data/keys.js';
import type { PageData } from '../data/reporter.js';

const POLL_MS = 1000;

/** Whether `pawl view` serves the page. Otherwise all its data is in the file. */
export const isLive = 'live' in document.documentElement.dataset;

let version = '';
let isConnected = true;
/** A request that never reached the server is made again at the next contact, though no run may have changed. */
let hasLostRequest = false;
let retries = 0;
const listeners = new Set<() => void>();
const embedded = new Map<string, unknown>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

async function get(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** It waits for the page's own requests, so that a large run is not asked for faster than it can be read. */
const underWay = new Set<Promise<unknown>>();

export async function followTheServer(): Promise<never> {
  for (;;) {
    await Promise.allSettled(underWay);
    const now = await get('version').then(
      (response) => response.text(),
      () => null,
    );
    if (now !== null && hasLostRequest) [retries, hasLostRequest] = [retries + 1, false];
    [version, isConnected] = [now === null ? version : `${now} ${retries}`, now !== null];
    for (const listener of listeners) listener();
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

export function useIsConnected(): boolean {
  return useSyncExternalStore(subscribe, () => isConnected);
}

/** One part of the data. While a newer one loads, the last stays. */
export function usePart<Part extends keyof PageData>(part: Part, place: Place): PageData[Part] | Error | undefined {
  const key = keyOf(part, place);
  const wanted = useSyncExternalStore(subscribe, () => version);
  const [loaded, setLoaded] = useState<{ key: string; data: unknown }>();
  useEffect(() => {
    if (!isLive || wanted === '') return;
    let isWanted = true;
    const request = get(`data?${key}`)
      .then((response): Promise<unknown> => response.json())
      .then(
        (data) => void (isWanted && setLoaded({ key, data })),
        (error: Error) => {
          const isLost = error instanceof TypeError;
          hasLostRequest ||= isLost;
          const data = isLost ? new Error('pawl view does not answer. This will load when it is back.') : error;
          if (isWanted) setLoaded((last) => (isLost && last?.key === key ? last : { key, data }));
        },
      )
      .finally(() => underWay.delete(request));
    underWay.add(request);
    return () => void (isWanted = false);
  }, [key, wanted]);
  return (isLive ? (loaded?.key === key ? loaded.data : undefined) : embeddedPart(key)) as
    PageData[Part] | Error | undefined;
}

function embeddedPart(key: string): unknown {
  if (!embedded.has(key)) {
    const text = document.getElementById(key)?.textContent;
    embedded.set(key, text ? JSON.parse(text) : new Error('This report does not hold that.'));
  }
  return embedded.get(key);
}

export function fileUrl(run: string, path: string): string {
  return `file?${new URLSearchParams({ run, path })}`;
}

export async function loadFile(run: string, path: string): Promise<string> {
  return (await get(fileUrl(run, path))).text();
}
