// The data that lib/page writes into a page. Lengths are in mm, times in ms and potentials in mV.

/** A column and a row of the grid, or a place in mm. */
type Pair = [number, number];
/** The values of parameters, by key. */
type Values = Record<string, number | string>;
/** Text with emphasis. It is never parsed as markup. */
type Spans = { text: string; italic: boolean; bold: boolean }[];
/** 32-bit floats, with all their lowest bytes first and so on, compressed by zlib, in Base64. */
type Packed = string;

interface PageData {
  title: string;
  shaders: Record<"cover" | "step" | "sample" | "summary" | "field", string>;
  parts: PartData[];
}

interface PartData {
  title: string;
  summary: string;
  /** A scenario that is no lesson has one step, with its description. */
  isLesson: boolean;
  steps: StepData[];
  live: LiveData | null;
  /** One for each step, or none. */
  clips: ClipData[];
}

interface StepData {
  text: Spans;
  picture: string;
  choices: Spans[];
  /** From 0. */
  answer: number;
  explanation: Spans;
}

interface ClipData {
  /** The picture before the step is done, as a data URL. */
  poster: string;
  /** The Base64 of an MP4 file; empty if no time passes. */
  video: string;
  from: number;
  until: number;
  unit: string;
}

interface LiveData {
  /** The first is the scenario's own. The others are copies that differ from the start. */
  tissues: TissueData[];
  ticksPerMs: number;
  events: EventData[];
  comparison: ComparisonData | null;
  steps: LiveStep[];
  tools: { label: string; help: string; radius: number; action: ActionData }[];
  buttons: { key: string; label: string; help: string; events: EventData[] }[];
  parameters: Record<string, ParameterData>;
  sliders: string[];
  aids: { key: string; label: string; help: string }[];
}

interface LiveStep {
  skip: number;
  play: number;
  events: EventData[];
  mark: Pair | null;
  comparison: ComparisonData | null;
  highlight: string;
  view: ViewData;
  expectations: { measure: string; bounds: Values; isOfCopy: boolean }[];
}

interface ComparisonData {
  key: string;
  tissue: number;
  /** The copy's value from now on, if the parameter is live. */
  value: number | string | null;
}

interface ViewData {
  /** Simulated ms in a second. */
  speed: number;
  aids: string[];
  chartSpan: number;
  field: { label: string; unit: string; state: number; low: number; high: number; colours: string[] };
}

interface ParameterData {
  label: string;
  unit: string;
  help: string;
  low: number;
  high: number;
  isBlock: boolean;
  choiceLabels: Record<string, string>;
}

interface EventData {
  time: number;
  side: "both" | "original" | "copy";
  condition: { column: string; level: number; rising: boolean } | null;
  action: ActionData;
}

/** The nodes of a box that lie near a segment, or else those of a mask. */
interface Patch {
  low: Pair;
  high: Pair;
  from: Pair;
  to: Pair;
  radiusSquared: number;
  places?: number[];
}

interface StimulusData {
  kind: "stimulate";
  where: Patch;
  radius: number;
  strength: number;
  ceiling: number;
  duration: number;
  period: number;
  /** Of its pulses, unless it has a period. */
  starts: number[];
  protocol: string;
}

type ActionData =
  | StimulusData
  | { kind: "paint"; where: Patch; label: number }
  | { kind: "erase"; where: Patch; paint: boolean; pacemakers: boolean; probes: boolean }
  | { kind: "stop"; protocol: string }
  | { kind: "probe"; node: Pair }
  | { kind: "set"; values: Values }
  | { kind: "rest" | "unblock" | "cancel" };

interface GridData {
  nx: number;
  ny: number;
  spacing: number;
  origin: Pair;
  periodic: [boolean, boolean];
}

/** Each node is an operation with the numbers of its arguments, or a leaf with its index or value. */
interface Expressions {
  nodes: [string, ...(number | string)[]][];
  outputs: number[];
}

/** What the exporter measured of a region's cells. See lib/page/cell_traits.cpp. */
type Traits = Record<
  | "stiffness"
  | "duration"
  | "repolarised"
  | "threshold"
  | "endOfAbsolute"
  | "endOfRelative"
  | "wavelength"
  | "readyOffset"
  | "readySlope",
  number
>;

interface RegionData {
  label: number;
  /** That of the keys of its conductivity and anisotropy. */
  prefix: string;
  /** Regions with the same number have the same states. */
  model: number;
  /** A parameter's key, or a fixed value. */
  constants: (number | string)[];
  uniforms: Expressions;
  firstUniform: number;
  rest: number[];
  /** The states after its own are factors on these constants, and never change. */
  factors: { constant: number; array: string }[];
  /** The state that tells whether a cell is refractory, or 0. */
  gate: number;
  traits: Traits;
  /** The same with one parameter at other values, in ascending order. */
  variations: Record<string, [number, Traits][]>;
}

interface TissueData {
  grid: GridData;
  values: Values;
  /** Pairs of a key and the key whose value it follows. */
  heirs: [string, string][];
  diffusionLoad: number;
  /** The potential's lagging average is stored after this many states. */
  stateCount: number;
  uniformCount: number;
  cellSource: string;
  regions: RegionData[];
  /** The rate of the main cells' potential in the model's units, and the constants that block its currents. */
  rate: { expressions: Expressions; factor: number; offset: number };
  currents: { key: string; label: string; colour: number; factor: number; constant: number }[];
  packed: Record<string, Packed>;
  /** `packed`, once the player has unpacked it. */
  arrays: Record<string, Float32Array>;
}
