// A seeded log in which Email converts people within a day or two, and Banner does nothing.

/**
 * @param {number} seed
 * @returns {() => number} Uniform on [0, 1).
 */
export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

export const HEADER = "customer_id,timestamp,channel,conversion,revenue,segment,device\n";
const EFFECTS = Object.entries({ Email: 0.07, "Paid Search": 0.03, "Paid Social": 0.01, Video: 0.005, Banner: 0 });

/**
 * @param {number} customers
 * @param {number} seed
 * @returns {Generator<{ customer: number, day: number, line: string }>}
 */
export function* shopRows(customers, seed) {
  const random = randomFrom(seed);
  for (let customer = 1; customer <= customers; customer++) {
    const profile = `${random() < 0.7 ? "new" : "loyal"},${random() < 0.5 ? "mobile" : "desktop"}`;
    const id = `c${String(customer).padStart(7, "0")}`;
    const row = (/** @type {number} */ day, /** @type {string} */ event) => {
      const time = new Date(Date.UTC(2026, 2, 1) + day * 864e5).toISOString().slice(0, 19);
      return { customer, day, line: `${id},${time}Z,${event},${profile}\n` };
    };
    for (let day = 80 * random(), goesOn = true; goesOn && day < 88; day += 2 + 3 * random()) {
      const [channel, effect] = EFFECTS[Math.floor(random() * EFFECTS.length)];
      yield row(day, `${channel},0,`);
      const converts = random() < effect + 0.004;
      if (converts) yield row(day + 0.1 + 1.8 * random(), `,1,${(20 + 80 * random()).toFixed(2)}`);
      goesOn = !converts && random() < 0.72;
    }
  }
}

/**
 * @param {number} customers
 * @param {number} seed
 */
export function shop(customers, seed = 1) {
  return HEADER + Array.from(shopRows(customers, seed), ({ line }) => line).join("");
}
