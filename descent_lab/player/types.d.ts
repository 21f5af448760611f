// What descent_lab/figures sends, once its arrays are unpacked, and the shapes the player's files share.

/** plotly.js and its figures ship without types. */
// biome-ignore lint/suspicious/noExplicitAny: see above
type Untyped = any;
type Numbers = Float64Array;
type Vector = Numbers | number[];
type Pixel = [x: number, y: number];
type Box = { left: number; top: number; width: number; height: number };
type Words = Record<string, string>;
/** Tells the host what the user did. */
type Reporter = (event: "step" | "pick" | "points" | "rate", value: unknown) => void;

type PackedArray = {
  dtype: "f8" | "f4" | "u2";
  bdata: string;
  shape: number[];
  origin?: number;
  unit?: number;
};
type PackedScene = Scene & { arrays: Record<string, PackedArray> };

interface Scene {
  /** Playback starts again only when this changes. */
  id: string;
  words: Words;
  caption: string;
  /** For a saved picture to say how the run was made. */
  settings?: string;
  /** Whether a server hears what is reported, and answers with a new scene. */
  interactive: boolean;
  views: ViewSpec[];
  tracks: Track[];
  landscape?: Landscape | null;
  dial: DialSpec | null;
  timeline: Timeline | null;
  flags: Flag[];
  /** Shown from its moment on. */
  notice: { clock: number; text: string; rests: boolean } | null;
  /** Jump here once for each token. */
  seek?: { clock: number; token: number } | null;
}

/** Every moment at which some track has a frame, and when it plays. */
type Timeline = { clock: Numbers; seconds: Numbers; label: string };
/** A moment that is marked on the scrubber. */
type Flag = { clock: number; text: string; color: string };

/** A run, a racer, someone's own path or a rate on the dial. Each array has a value for each frame. */
interface Track {
  name: string;
  color: string;
  rate: number | null;
  diverges: boolean;
  clock: Numbers;
  steps: Numbers;
  costs: Numbers;
  /** The parameters that the landscape shows. */
  path: Numbers[] | null;
  /** A mark's basis times these is the fit. */
  weights: Numbers[] | null;
  readouts: string[];
}

/** A frame of a track, and how far play has moved on towards the next. */
interface Pose {
  track: Track;
  frame: number;
  blend: number;
  /** A probe or a rate on the dial, in the place of the track that a mark was made for. */
  standIn?: "probe" | "dial";
}

/** At a point, with d = point − minimum, the cost is best + |root·d|² and the fit has weights + d·slopes. */
interface Landscape {
  symbols: string[];
  minimum: Numbers;
  best: number;
  root: Numbers[];
  weights: Numbers;
  slopes: Numbers[];
}

/** Its arrays are a Track's, with a row for each rate. */
interface DialSpec {
  rates: Numbers;
  labels: string[];
  limit: { rate: number; text: string } | null;
  note: string;
  timeline: Timeline;
  lengths: number[];
  costs: Numbers[];
  path: Numbers[][];
  weights: Numbers[][] | null;
}

type Option = "log" | "residuals" | "edit" | "downhill" | "window" | "predicted";
/** Equal figures have equal signatures. */
type Figure = { data: Untyped[]; layout: Untyped; signature: string };
type Key = { name: string; color: string; shape: string };

interface ViewSpec {
  name: string;
  title: string;
  note: string;
  /** What can be done here. A picture leaves it out. */
  hint: string;
  figure: Figure;
  marks: Mark[];
  keys: Key[];
  options: Option[];
  /** What is different while an option is on. */
  variants: Partial<Record<Option, Partial<ViewSpec>>>;
  /** Whether a click chooses a point. */
  picks: boolean;
  /** Whether its points are the landscape's. */
  probes?: boolean;
  solid?: Solid | null;
  bands?: Band[];
  /** Closed contours, each as its x and its y. */
  rings?: Numbers[][];
  /** With the line at heights h there, θ is minimum + (h − exact)·moves. */
  handles?: { x: Numbers; basis: Numbers[]; exact: Numbers; moves: Numbers[] } | null;
  editable?: { x: Numbers; y: Numbers; most: number };
}

/** Past the end of the y axis, `value` is drawn at `level`, a share of the plot's height, beside `text`. */
type Band = { value: number; level: number; text: string };
type Angles = { azimuth: number; elevation: number };

/** A 3D view. Plotly draws it in *places*: −1 ≤ u, v ≤ 1 and 0 ≤ height ≤ 1. */
interface Solid {
  /** A point of the data is centre + (u, v)·moves, at a value from bottom to top. */
  centre: Numbers;
  moves: Numbers[];
  toPlace: Numbers[];
  bottom: number;
  top: number;
  /** The floor's height, and its corners. */
  floor: number;
  edge: Numbers[];
  /** How long a unit of u, of v and of height looks. */
  size: number[];
  camera: Angles;
  /** Places that have to be in the picture. */
  outline: Numbers[];
  /** The surface that hides things: its height is |root·((u, v) − centre)|². */
  shell?: { centre: Vector; root: Numbers[] };
  axes: { title: string; ticks: { text: string; ends: number[][] }[] }[];
  ruler: { title: string; ticks: [number, string][] };
  lines: { places: Numbers[]; color: string; width: number; behind: number }[];
  spots: { point: number[]; color: string; hollow: boolean }[];
}

/** The way between a view's data and its pixels. */
interface Geometry {
  box: Box;
  /** Within the box, the part that is to scale. */
  scaled: Box;
  project(x: number, y: number, z?: number): Pixel;
  locate(pixel: Pixel): number[] | null;
  /** In 3D only. */
  hides?(x: number, y: number, z: number): boolean;
}

type Mark = PathMark | SeriesMark | CurveMark | SheetMark | RowsMark | BatchMark | ArrowMark;
/** One that is `own` holds frames of its track, so nothing can stand in for that. */
type MarkBase = { track: number; color?: string; own?: boolean };
/** A diverging path ends at its first point above `ceiling`. */
type PathMark = MarkBase & { kind: "path"; ceiling: number };
/** `y`, or else the cost, by the clock. */
type SeriesMark = MarkBase & { kind: "series"; y?: Numbers; hollow?: boolean };
/** The fit at x[i], and y[i] in 3D, is the sum over k of basis[k][i] times the track's weights[k]. */
type Fitted = MarkBase & { x: Numbers; y?: Numbers; basis: Numbers[] };
type CurveMark = Fitted & { kind: "curve" };
/** Over a square grid. It lies flat where it would leave `span`. */
type SheetMark = Fitted & { kind: "sheet"; y: Numbers; span: number[] };
/** Rows from number `filled` on are held out. `moving` ones stand at their predictions. */
type Rows = Fitted & { actual: Numbers; filled?: number; moving?: boolean };
type RowsMark = Rows & { kind: "residuals" | "predictions" | "above" };
/** Frame f's batch is rows[starts[f]] up to rows[starts[f + 1]]. */
type BatchMark = Rows & { kind: "batch"; starts: Numbers; rows: Uint16Array };
/** One arrow for each frame. Those with the same `unit` can be compared in length. */
type ArrowMark = MarkBase & { kind: "arrow"; start: Numbers[]; move: Numbers[]; unit: Numbers[] };

interface Window {
  Plotly: Untyped;
}
