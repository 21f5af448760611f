const ARRAYS = { f8: Float64Array, f4: Float32Array, u2: Uint16Array };

/** @param {PackedArray} packed */
function decode({ dtype, bdata, shape, origin = 0, unit = 1 }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const sent = new ARRAYS[dtype](bytes.buffer);
  const flat = dtype === "f4" ? Float64Array.from(sent).map((share) => origin + unit * share) : sent;
  if (shape.length === 1) return flat;
  return Array.from({ length: shape[0] }, (_, row) => flat.subarray(row * shape[1], (row + 1) * shape[1]));
}

/**
 * A deep copy, in which `replace` may swap any part by returning something for it.
 * @param {Untyped} value
 * @param {(value: Untyped, key: string) => Untyped} replace
 * @returns {Untyped}
 */
export function rebuild(value, replace, key = "") {
  const replaced = replace(value, key);
  if (replaced !== undefined) return replaced;
  if (Array.isArray(value)) return value.map((item) => rebuild(item, replace, key));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, rebuild(item, replace, name)]),
  );
}

/** The inverse of descent_lab/figures/packing.py. @param {PackedScene} packed @returns {Scene} */
export function unpack({ arrays, ...scene }) {
  const decoded = new Map(Object.entries(arrays).map(([name, array]) => [name, decode(array)]));
  // Arrays are named by their content, so a packed figure is a short, complete signature.
  const signed = rebuild(scene, (value, key) =>
    key === "figure" ? { ...value, signature: JSON.stringify(value) } : undefined,
  );
  return rebuild(signed, (value) => decoded.get(value?.array));
}
