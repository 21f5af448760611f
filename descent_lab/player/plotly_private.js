// Every use of Plotly's private names. requirements.txt bounds its version, and browser tests check these.

/** The plotting area of a 2D figure, and the way between data and pixels. @param {Untyped} plot */
export function flatGeometry(plot) {
  const { xaxis, yaxis } = plot._fullLayout;
  return {
    box: { left: xaxis._offset, top: yaxis._offset, width: xaxis._length, height: yaxis._length },
    /** @type {Projection} */
    project: (x, y) => [xaxis._offset + along(xaxis, x), yaxis._offset + along(yaxis, y)],
    /** @param {Pixel} pixel */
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
    camera: () => scene.getCamera(),
    /** @type {WebGLRenderingContext} */
    context: scene.glplot.gl,
    /** @param {() => void} listener called whenever the scene is drawn, as it is while it turns */
    onRender(listener) {
      scene.glplot.onrender = () => {
        scene.render();
        listener();
      };
    },
    geometry() {
      const { width, height } = plot._fullLayout;
      const { model, view, projection } = scene.glplot.cameraParams;
      const [scaleX, scaleY, scaleZ] = scene.dataScale;
      /** @type {Projection} */
      const project = (x, y, z = 0) => {
        const point = [x * scaleX, y * scaleY, z * scaleZ, 1];
        const [right, up, , depth] = transform(projection, transform(view, transform(model, point)));
        return [(0.5 + (0.5 * right) / depth) * width, (0.5 - (0.5 * up) / depth) * height];
      };
      return { box: { left: 0, top: 0, width, height }, project };
    },
  };
}

/** @param {number[]} matrix 4 × 4, column by column @param {number[]} vector */
function transform(matrix, [x, y, z, w]) {
  return [0, 1, 2, 3].map(
    (row) => matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row] * w,
  );
}
