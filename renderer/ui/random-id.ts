/** `crypto.randomUUID` is missing from a page served over plain HTTP, as a headless host on a LAN may be. */
export const randomId = (): string =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () =>
    (Number(crypto.getRandomValues(new Uint8Array(1))[0]) % 16).toString(16),
  );
