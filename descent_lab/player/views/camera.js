// A 3D view, seen without perspective. The same numbers steer Plotly's camera and place the player's marks.
import { dot, moved } from "../landscape.js";

// Room for the labels round the floor, and for the ruler on the left, in lines of small text.
const MARGINS = { left: 5, right: 1.3, top: 0.5, bottom: 1.7 };
// Plotly's axes run from −2 to 2, and its picture is 2 high.
const AXIS_LENGTH = 4;
const EYE_DISTANCE = 12;
// A line on the surface lies on its inner side.
const LIFT = 0.003;

/** Unit vectors: to the right, up the screen, and towards the viewer. @param {Angles} angles */
function directions({ azimuth, elevation }) {
  const [turn, tilt] = [azimuth, elevation].map((degrees) => (degrees * Math.PI) / 180);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return {
    right: [-sin, cos, 0],
    up: [-cos * Math.sin(tilt), -sin * Math.sin(tilt), Math.cos(tilt)],
    eye: [cos * Math.cos(tilt), sin * Math.cos(tilt), Math.sin(tilt)],
  };
}

/** @param {number[]} values */
function spanOf(values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  return { middle: (low + high) / 2, length: high - low };
}

export class Camera {
  /** It fits the solid into the box, from whichever side. @param {Solid} solid @param {Angles} angles @param {Box} box @param {number} line the height of small text */
  constructor(solid, angles, box, line) {
    this.solid = solid;
    this.box = box;
    this.directions = directions(angles);
    const { right, up, eye } = this.directions;
    /** What a unit of u, of v and of height adds to the right, and upwards. */
    const [across, upward] = [right, up].map((direction) =>
      direction.map((part, axis) => part * solid.size[axis]),
    );
    this.across = across;
    this.upward = upward;
    this.towardsEye = eye.map((part, axis) => part / solid.size[axis]);

    const places = [...solid.outline, ...solid.edge.map(([u, v]) => [u, v, solid.floor])];
    const [wide, tall] = [across, upward].map((direction) =>
      spanOf(places.map((place) => dot(place, direction))),
    );
    const { left, right: spare, top, bottom } = MARGINS;
    const [width, height] = [box.width - (left + spare) * line, box.height - (top + bottom) * line];
    /** Pixels for a unit of length. */
    this.scale = Math.max(1, Math.min(width / wide.length, height / tall.length));
    /** The pixel of the place (0, 0, 0). @type {Pixel} */
    this.origin = [
      left * line + width / 2 - this.scale * wide.middle,
      top * line + height / 2 + this.scale * tall.middle,
    ];
    this.leftEdge = this.origin[0] + this.scale * (wide.middle - wide.length / 2);
  }

  /** @param {Vector} place @returns {Pixel} */
  pixelOf(place) {
    const { origin, scale } = this;
    return [origin[0] + scale * dot(place, this.across), origin[1] - scale * dot(place, this.upward)];
  }

  /** @param {number} x @param {number} y @param {number} z */
  placeOf(x, y, z) {
    const { centre, toPlace, bottom, top } = this.solid;
    const [right, back] = [x - centre[0], y - centre[1]];
    const [[a, b], [c, d]] = toPlace;
    return [right * a + back * c, right * b + back * d, (z - bottom) / (top - bottom)];
  }

  /** How far towards the viewer the line of sight through a place last meets the surface, or NaN. @param {number} u @param {number} v @param {number} height */
  nearestCrossing(u, v, height) {
    const { shell } = this.solid;
    if (!shell) return Number.NaN;
    const [towardsU, towardsV, rise] = this.towardsEye;
    // At a distance t along the line, the surface is a·t² − 2b·t + c above it.
    let [a, b, c] = [0, rise / 2, -height];
    for (const row of shell.root) {
      const error = row[0] * (shell.centre[0] - u) + row[1] * (shell.centre[1] - v);
      const change = row[0] * towardsU + row[1] * towardsV;
      a += change * change;
      b += error * change;
      c += error * error;
    }
    const sum = b + (b < 0 ? -1 : 1) * Math.sqrt(b * b - a * c);
    /** @param {number} t */
    const isDrawn = (t) =>
      Math.abs(u + t * towardsU) <= 1 && Math.abs(v + t * towardsV) <= 1 && height + t * rise <= 1;
    const [near, far] = [Math.max(sum / a, c / sum), Math.min(sum / a, c / sum)];
    return isDrawn(near) ? near : isDrawn(far) ? far : Number.NaN;
  }

  /** @param {number} u @param {number} v @param {number} height */
  hides(u, v, height) {
    return this.nearestCrossing(u, v, height + LIFT) > 0;
  }

  /** The point of the surface that is seen at a pixel. @param {Pixel} pixel */
  locate([x, y]) {
    const { solid, origin, scale } = this;
    const { right, up } = this.directions;
    const inPlane = moved([0, 0, 0], [(x - origin[0]) / scale, (origin[1] - y) / scale], [right, up]);
    const [u, v, height] = inPlane.map((length, axis) => length / solid.size[axis]);
    const distance = this.nearestCrossing(u, v, height);
    if (Number.isNaN(distance)) return null;
    return moved(solid.centre, moved([u, v], [distance], [this.towardsEye]), solid.moves);
  }

  /** @returns {Geometry} */
  geometry() {
    return {
      box: this.box,
      scaled: this.box,
      project: (x, y, z = 0) => this.pixelOf(this.placeOf(x, y, z)),
      locate: (pixel) => this.locate(pixel),
      hides: (x, y, z) => {
        const [u, v, height] = this.placeOf(x, y, z);
        return this.hides(u, v, height);
      },
    };
  }

  /** The same view, in Plotly's terms. @param {{width: number, height: number}} picture from the box's top left */
  viewport({ width, height }) {
    const { origin, scale, solid } = this;
    const { right, up, eye } = this.directions;
    const unit = height / 2;
    const shift = [(width / 2 - origin[0]) / unit, (origin[1] - height / 2) / unit];
    const centre = moved([0, 0, 0], shift, [right, up]);
    /** @param {number[]} vector */
    const named = ([x, y, z]) => ({ x, y, z });
    return {
      aspectmode: "manual",
      aspectratio: named(solid.size.map((length) => (AXIS_LENGTH * length * scale) / unit)),
      camera: {
        center: named(centre),
        eye: named(moved(centre, [EYE_DISTANCE], [eye])),
        up: named([0, 0, 1]),
        projection: { type: "orthographic" },
      },
    };
  }
}
