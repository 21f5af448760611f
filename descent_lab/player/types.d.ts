// What descent_lab/figures sends, once its arrays are unpacked, and the shapes the player's files share.

/** plotly.js and its figures ship without types. */
// biome-ignore lint/suspicious/noExplicitAny: see above
type Untyped = any;
type Numbers = Float64Array;
type Pixel = [x: number, y: number];
type Projection = (x: number, y: number, z?: number) => Pixel;
type Box = { left: number; top: number; width: number; height: number };
type Words = Record<string, string>;
/** Tells the host what the user did. */
type Reporter = (event: "step" | "pick" | "points", value: unknown) => void;

type PackedArray = { dtype: "f8" | "u2"; bdata: string; shape: number[] };
type PackedScene = Omit<Scene, "views"> & { arrays: Record<string, PackedArray>; views: ViewSpec[] };

interface Scene {
  /** Playback starts again only when this changes. */
  id: string;
  words: Words;
  caption: string;
  views: ViewSpec[];
  tracks: Track[];
  /** Every moment at which some track has a frame, and when it plays. */
  timeline: { clock: Numbers; seconds: Numbers; label: string } | null;
  /** Shown from this moment on. */
  ending: { clock: number; text: string } | null;
  /** Jump here once for each token. */
  seek: { clock: number; token: number } | null;
}

interface Track {
  name: string;
  color: string;
  clock: Numbers;
  steps: Numbers;
  readouts: string[];
}

interface ViewSpec {
  name: string;
  title: string;
  note: string;
  /** What can be done here. A picture leaves it out. */
  hint: string;
  figure: { data: Untyped[]; layout: Untyped };
  /** Equal for equal figures. */
  signature: string;
  marks: Mark[];
  keys: { name: string; color: string; shape: string }[];
  options: Option[];
  /** Whether a click chooses a point. */
  picks: boolean;
  /** The y axis to use when the log option is off. */
  linear_axis?: Untyped;
}

type Option = "log" | "residuals" | "edit";
type Mark = PathMark | CurveMark | PointsMark | ArrowMark;
type MarkBase = { track: number; color: string };
/** One point for each frame, until the path leaves the view. */
type PathMark = MarkBase & {
  kind: "path";
  x: Numbers;
  y: Numbers;
  z?: Numbers;
  floor?: number;
  beads: boolean;
};
/** The height at x[i] in frame f is the sum over k of basis[k][i] * weights[k][f]. */
type Fitted = { x: Numbers; basis: Numbers[]; weights: Numbers[] };
type CurveMark = MarkBase & Fitted & { kind: "curve" };
type PointsMark = MarkBase &
  Fitted & {
    kind: "points";
    actual: Numbers;
    /** Whether the points stand at their predictions, and so move. */
    moving: boolean;
    /** Frame f's batch is rows[starts[f]] up to rows[starts[f + 1]]. */
    batches?: { starts: Numbers; rows: Uint16Array };
  };
/** One arrow for each frame. Those with the same `unit` can be compared in length. */
type ArrowMark = MarkBase & {
  kind: "arrow";
  x: Numbers;
  y: Numbers;
  dx: Numbers;
  dy: Numbers;
  unit: Numbers[];
};

/** A frame, and how far play has moved on towards the next. */
type Position = { frame: number; blend: number };

interface Window {
  Plotly: Untyped;
}
