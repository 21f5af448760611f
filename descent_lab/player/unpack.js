/** @param {PackedArray} packed */
function decode({ dtype, bdata, shape }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  const flat = dtype === "f8" ? new Float64Array(bytes.buffer) : new Uint16Array(bytes.buffer);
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
  // Arrays are named by their content, so the packed figure is a short, complete signature.
  const views = scene.views.map((view) => ({ ...view, signature: JSON.stringify(view.figure) }));
  return rebuild({ ...scene, views }, (value) => decoded.get(value?.array));
}
