// Every use of Plotly's private names. requirements.txt bounds its version, and browser tests check these.

/** The plotting area of a 2D figure, and the way between data and pixels. @param {Untyped} plot @returns {Geometry} */
export function flatGeometry(plot) {
  const { xaxis, yaxis, _size: size } = plot._fullLayout;
  const scaled = { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length };
  return {
    box: scaled.height < size.h - 1 ? { ...scaled, top: size.t, height: size.h } : scaled,
    scaled,
    project: (x, y) => [xaxis._offset + along(xaxis, x), yaxis._offset + along(yaxis, y)],
    locate: ([x, y]) => [xaxis.p2c(x - xaxis._offset), yaxis.p2c(y - yaxis._offset)],
  };
}

/** Plotly's own c2p rounds, and drops what a log axis cannot show. @param {Untyped} axis @param {number} value */
function along(axis, value) {
  if (axis.type !== "log") return axis._b + axis._m * value;
  return axis._b + axis._m * (value > 0 ? Math.log10(value) : axis._rl[0]);
}

/** The live 3D scene of a figure, if it has one. @param {Untyped} plot */
export function solidScene(plot) {
  const scene = plot._fullLayout?.scene?._scene;
  if (!scene?.glplot) return null;
  return {
    /** @type {WebGLRenderingContext} */
    context: scene.glplot.gl,
    /** Through `relayout`, new proportions would build the whole surface again. @param {Untyped} viewport */
    look(viewport) {
      for (const layout of [plot.layout, plot._fullLayout]) Object.assign(layout.scene, viewport);
      scene.setViewport(viewport);
    },
  };
}
