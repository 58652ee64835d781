const MOST_MEGABYTES = 128;

/** The two sizes, by their names in the report. Ten times the larger is past what a message may hold. */
export const largeResults = (scale: number) =>
  [
    { name: 'Large', megabytes: 8 * scale, mostStallMs: scale === 1 ? 50 : undefined },
    { name: 'Very large', megabytes: Math.min(32 * scale, MOST_MEGABYTES), mostStallMs: undefined },
  ].map((size) => ({ ...size, input: { bytes: size.megabytes * 1e6 } }));
