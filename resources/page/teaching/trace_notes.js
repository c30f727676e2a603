// What the teaching aids write into the chart of the potential. The rules are those of
// core/cardiac/teaching/trace_notes.cpp.

/** @import {Run} from "../solver/run.js" */
/**
 * @typedef {object} Notes
 * @property {{value: number, text: string}[]} levels
 * @property {{from: number, to: number, text: string, isFaint: boolean}[]} periods
 * @property {{time: number, value: number, text: string}[]} labels
 * @property {number[]} stimuli
 */

/**
 * The samples at which each action potential begins and ends. A sample is 1 ms.
 * @param {number[]} trace
 * @param {Traits} traits
 */
function actionPotentials(trace, { repolarised }) {
  const found = [];
  for (let sample = 1; sample < trace.length; ++sample) {
    if (!(trace[sample - 1] < -30 && trace[sample] >= -30)) continue;
    const upstroke = sample;
    while (trace[sample] > repolarised) ++sample;
    // Anything briefer is the stimulus itself.
    if (sample - upstroke >= 25) found.push({ upstroke, end: sample });
  }
  return found;
}

/**
 * @param {number[]} trace
 * @param {Traits} traits
 * @returns {[number, string][]} Samples with their names.
 */
function phasesOf(trace, traits) {
  const all = actionPotentials(trace, traits);
  const beat = all.findLast(({ end }) => end + 25 < trace.length) ?? all[0];
  if (!beat) return [];
  const { upstroke, end } = beat;
  const peak = trace.indexOf(Math.max(...trace.slice(upstroke, upstroke + 12)), upstroke);
  const notch = trace.indexOf(Math.min(...trace.slice(peak, upstroke + 25)), peak);
  const plateau = upstroke + Math.floor(0.45 * (end < trace.length ? end - upstroke : traits.duration));
  let falling = upstroke + 25;
  while (falling < end && trace[falling] > -35) ++falling;
  /** @type {[number, string, boolean][]} */
  const phases = [
    [upstroke, "0 upstroke", true],
    [notch, "1 notch", trace[peak] - trace[notch] > 3],
    [plateau, "2 plateau", plateau < end && trace[plateau] > -15],
    [falling, "3 repolarisation", falling < trace.length],
    [end + 25, "4 rest", trace[end + 25] < traits.repolarised],
  ];
  return phases.filter(([, , isThere]) => isThere).map(([sample, text]) => [sample, text]);
}

/**
 * @param {Run} run
 * @param {number} from
 */
function stimulusTimes(run, from) {
  return run.tissue.state.stimuli.flatMap(({ start, period, stopped }) => {
    if (period === 0) return [start];
    const first = start + Math.ceil(Math.max(0, from - start) / period) * period;
    const count = Math.floor((Math.min(run.time, stopped) - first) / period) + 1;
    return Array.from({ length: Math.max(count, 0) }, (_, beat) => first + beat * period);
  });
}

/**
 * @param {Run} run
 * @param {Set<string>} aids
 * @param {number} from The time at the chart's left edge.
 * @returns {Notes}
 */
export function notesOnTrace(run, aids, from) {
  /** @type {Notes} */
  const notes = { levels: [], periods: [], labels: [], stimuli: aids.has("stimuli") ? stimulusTimes(run, from) : [] };
  const { column, place } = run.mainTrace();
  const traits = run.tissue.traits[run.tissue.cells[place]];
  if (!traits) return notes;
  const rows = run.rows.filter(({ time_ms }) => time_ms > from - 1000 && Number.isInteger(time_ms));
  const trace = rows.map((row) => row[column]);
  if (aids.has("threshold") && traits.threshold)
    notes.levels.push({
      value: traits.threshold,
      text: `Threshold, ${traits.threshold.toFixed(0)} mV`.replace("-", "−"),
    });
  if (aids.has("phases")) {
    notes.labels = phasesOf(trace, traits).map(([sample, text], index) => ({
      time: rows[sample].time_ms,
      value: index === 0 ? -30 : trace[sample],
      text,
    }));
  }
  if (!aids.has("refractory_periods") || Number.isNaN(traits.endOfAbsolute)) return notes;
  actionPotentials(trace, traits).forEach(({ upstroke, end }, index, all) => {
    // The next beat cuts this one's periods short.
    const limit = rows[all[index + 1]?.upstroke]?.time_ms ?? run.time;
    const repolarised = rows[end]?.time_ms ?? Infinity;
    const [absolute, relative] = [traits.endOfAbsolute, traits.endOfRelative].map((after) =>
      Math.min(limit, repolarised + after),
    );
    notes.periods.push(
      { from: rows[upstroke].time_ms, to: absolute, text: "Absolutely refractory", isFaint: false },
      { from: absolute, to: relative, text: "Relatively refractory", isFaint: true },
    );
  });
  return notes;
}
