// The agent's JSON, as far as the page reads it.

interface Replies {
  cards: Reply.Cards;
  diff: Reply.Diff;
  dominators: Reply.Dominators;
  flame: Reply.Flame;
  graph: { graph: Reply.Graph | null };
  histogram: Reply.Histogram;
  history: Reply.History;
  [object: `objects/${number}`]: Reply.OneObject;
  paths: Reply.Paths;
  progress: Reply.Progress;
  references: Reply.References;
  snapshots: { snapshots: Reply.Snapshot[] };
  suspects: Reply.Suspects;
}

declare namespace Reply {
  type Walk = {
    complete: boolean;
    started: string;
    millis: number;
    cpuMillis: number;
    objects: number;
    bytes: number;
    warnings: string[];
  };
  type Coverage = {
    walkedBytes: number;
    stackOnlyBytes: number;
    jvmBytes: number;
    jvmSource: string;
    jvmAgeMillis: number;
    unaccountedBytes: number;
    missing: boolean;
    threads: { name: string; frames: string }[];
  };
  type Progress =
    | { running: false }
    | {
        running: true;
        job: string;
        step: string;
        done: number;
        expected: number;
        elapsedMillis: number;
        queued: number;
      };

  type ClassRow = { name: string; loader: string | null; instances: number; bytes: number };
  type Histogram = { walk: Walk; classes: ClassRow[]; total: { instances: number; bytes: number } };
  type ClassSeries = { name: string; bytes: number; series: (number | null)[] };
  type History = {
    now: string;
    jvm: { pid: number; version: string; collector: string; usedBytes: number; maxBytes: number };
    watch: { nextInMillis: number; failure: string | null } | null;
    samples: { taken: string; bytes: number }[];
    samplesNeeded: number;
    growing: (ClassSeries & { bytesPerHour: number })[];
    classes: ClassSeries[];
    walk?: Walk;
    coverage?: Coverage;
  };

  type Graph = { ageMillis: number; objects: number; bytes: number };
  type FromGraph = { walk: Walk; graph: Graph };
  type Step = {
    root: string | null;
    edge: string;
    field: string | null;
    id: number;
    description: string;
    count: number;
  };
  type Path = { hold: string; steps: Step[] };
  type Paths = FromGraph & {
    instances: number;
    bytes: number;
    pathCount: number;
    paths: { holder: string; instances: number; bytes: number; heldBytes: number; path: Path }[];
  };
  type ObjectRow = { id: number; description: string; heldBy: string; shallowBytes: number; retainedBytes: number };
  type Dominators = FromGraph & {
    under: ObjectRow | null;
    count: number;
    retainedBytes: number;
    objects: ObjectRow[];
    byClass: { class: string; instances: number; retainedBytes: number }[];
  };
  type Neighbour = { edge: string; id: number; description: string; retainedBytes: number };
  type OneObject = FromGraph & {
    id: number;
    class: string;
    description: string;
    loader: string;
    shallowBytes: number;
    retainedBytes: number;
    dominator: ObjectRow | null;
    path: Path;
    fieldCount: number;
    fields: Neighbour[];
    referrerCount: number;
    referrers: Neighbour[];
  };
  type FlameNode = {
    name: string;
    value: number;
    count: number;
    id: number;
    class: string | null;
    children?: FlameNode[];
  };
  type Flame = FromGraph & { tree: FlameNode; trail: { id: number; name: string }[] };

  type Snapshot = {
    name: string;
    ageMillis: number;
    objects: number;
    bytes: number;
    directBytes: number;
    complete: boolean;
  };
  type Change = { name: string; instances: number; bytes: number; directBytes?: number; bytesNow: number };
  type Diff = FromGraph & {
    from: Snapshot;
    total: { bytes: number };
    holders: Change[];
    classes: Change[];
    loaders: Change[];
  };
  type Holder = { holder: string; id: number; bytes: number; directBytes: number; growthBytes: number | null };
  type Suspect = Holder & { summary: string; verdict: string; path: Path; caveat: string | null; advice: string };
  type Suspects = FromGraph & { suspects: Suspect[]; others: Holder[]; since: Snapshot | null; totalBytes: number };

  type References = {
    walk: Walk;
    assumptions: string[];
    heldOnly: { by: string; survives: boolean; objects: number; bytes: number }[];
    finalizer: { queueLength: number; frames: string[] };
    rows: {
      kind: string;
      referenceClass: string;
      referentClass: string | null;
      outcome: string;
      rule: string;
      count: number;
    }[];
  };

  /** Until something is recorded, `heap` and all that follows it are absent. */
  type Cards = {
    recording: boolean;
    stores: number;
    filtered: { sameRegion: number; nullValue: number; youngCard: number; alreadyDirty: number };
    enqueued: number;
    dropped: number;
    sites: { site: string; field: string; enqueued: number }[];
    regions: { index: number; kind: string; enqueued: number }[];
    heap?: { regionBytes: number };
    millis: number;
    collections: number;
    rewriting: {
      classes: number;
      skippedCount: number;
      missedMethodCount: number;
      leftOut: { class: string; method: string }[];
    };
    unseen: string[];
  };
}
