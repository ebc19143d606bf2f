// What wasm-bindgen generates for the page.
export default function start(): Promise<unknown>;
