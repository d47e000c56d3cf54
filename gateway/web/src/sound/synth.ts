// Sounds made from oscillators and noise. Each plays once into `out`.

/** The bell is of sheet metal, so its partials are no chord: [pitch, level, seconds]. */
const BELL_PARTIALS = [
  [1, 0.5, 1],
  [1.51, 0.22, 0.6],
  [2.74, 0.16, 0.35],
  [4.2, 0.06, 0.15],
];

/** Rises to `level` and dies away. */
export function envelope(
  out: AudioNode,
  at: number,
  level: number,
  riseS: number,
  seconds: number,
) {
  const node = new GainNode(out.context, { gain: 0 });
  node.gain.setValueAtTime(0, at);
  node.gain.linearRampToValueAtTime(level, at + riseS);
  node.gain.exponentialRampToValueAtTime(0.001, at + seconds);
  node.connect(out);
  return node;
}

export function tone(
  out: AudioNode,
  type: OscillatorType,
  hz: number,
  at: number,
  seconds: number,
) {
  const node = new OscillatorNode(out.context, { type, frequency: hz });
  node.connect(out);
  node.start(at);
  node.stop(at + seconds);
  return node;
}

type Hiss = { fromHz: number; toHz: number; riseS: number; seconds: number; delayS?: number };

/** Noise, through a resonance that glides. */
export function hiss(out: AudioNode, { fromHz, toHz, riseS, seconds, delayS = 0 }: Hiss): void {
  const { context } = out;
  const at = context.currentTime + delayS;
  const buffer = context.createBuffer(1, seconds * context.sampleRate, context.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let index = 0; index < samples.length; index++) samples[index] = Math.random() - 0.5;
  const air = new BiquadFilterNode(context, { type: "bandpass", Q: 2 });
  air.frequency.setValueAtTime(fromHz, at);
  air.frequency.exponentialRampToValueAtTime(toHz, at + seconds);
  const noise = new AudioBufferSourceNode(context, { buffer });
  noise.connect(air).connect(envelope(out, at, 2, riseS, seconds));
  noise.start(at);
}

export function bell(out: AudioNode, hz: number, seconds: number, delayS = 0): void {
  const at = out.context.currentTime + delayS;
  for (const [pitch, level, share] of BELL_PARTIALS) {
    tone(envelope(out, at, level, 0.004, seconds * share), "sine", hz * pitch, at, seconds);
  }
}

export function peal(out: AudioNode, notesHz: number[], apartS: number): void {
  notesHz.forEach((hz, index) => bell(out, hz, 1.4, index * apartS));
}
