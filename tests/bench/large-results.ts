const MOST_MEGABYTES = 128;

/** The two sizes, by their names in the report. Ten times the larger is past what a message may hold. */
export const largeResults = (scale: number) => [
  { name: 'Large', input: { bytes: 8e6 * scale } },
  { name: 'Very large', input: { bytes: Math.min(32 * scale, MOST_MEGABYTES) * 1e6 } },
];
