package gist

// Giving Jean a memory. Where how a trial ends goes with an earlier reading or a hidden element, and with no
// present sensor, that becomes one more sensor, and states are split on it as on any other.

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/schema"
)

// proposeRecall adds at most one earlier reading or hidden element to the sensors, every so many trials, until a gist works.
func (l *learner) proposeRecall() error {
	const every, mostRecalled = 32, 8
	if l.Paper || l.Proven != nil || l.Trials%every != 0 || len(l.recalls()) == mostRecalled {
		return nil
	}
	g, found, puzzled := l.lacking(l.recallable())
	if !found && puzzled && l.solver != nil && bits.OnesCount(uint(l.Trials)) <= 2 { // ever more seldom
		recalled, _ := l.recalled()
		g, found, _ = l.lacking(recalled.NewElements(l.solver(l.puzzle()), l.world((*sensor).read)))
	}
	if !found {
		return nil
	}
	k := l.clone()
	k.recall(g.Recall(&k))
	k.widenMemory()
	wider, err := newLearner(k, l.task.spec, l.seed)
	if err == nil {
		wider.Consult(l.solver)
		*l = *wider.inner
	}
	return err
}

// widenMemory works out the last of the sensors in all remembered trials. Experiments kept no such readings, so they go.
func (k *knowledge) widenMemory() {
	recalled, _ := k.recalled()
	for i, t := range k.Memory {
		wider := *t
		wider.width, wider.features = k.width(), nil
		for tick := range t.ticks() + 1 {
			wider.features = append(wider.features, slices.Insert(slices.Clone(t.row(tick)), len(k.Sensors)-1, 0)...)
			wider.recall(tick, recalled, k.actionBefore(t, tick), len(k.shown()))
		}
		k.Memory[i] = &wider
	}
	k.Arms = nil
	k.Quiet = 0
	k.LeftToGain = nil
}

// actionBefore returns the one that led to a tick of a trial. It is nil at the first, and where a step chose it.
func (k *knowledge) actionBefore(t *trial, tick int) []string {
	if tick == 0 || k.Controllers[t.controllers[tick-1]].Step != nil {
		return nil
	}
	return k.Controllers[t.controllers[tick-1]].action(t.row(tick - 1)[t.width-len(k.Effectors):])
}

// lacking returns the candidate that tells most of how trials end beyond what the sensors do, if that pays for it.
// It is puzzled if the sensors mistake enough ends for any to pay.
func (k *knowledge) lacking(candidates feature.Recalled) (best feature.Past, found, puzzled bool) {
	const margin = 8 // bits
	mistaken := 0
	saved := make([]float64, len(candidates))
	for _, lasts := range k.lastTicks(candidates) {
		mistaken += lasts.credit(lasts.task.Rows, saved, 0)
	}
	if len(saved) == 0 || slices.Max(saved) < margin+mdl.Choice(len(saved)) {
		return best, false, mistaken >= margin
	}
	return candidates[slices.Index(saved, slices.Max(saved))], true, true
}

func (k *knowledge) recallable() feature.Recalled {
	var trials [][][]float64
	for _, t := range k.Memory {
		trials = append(trials, slices.Collect(slices.Chunk(t.features, t.width)))
	}
	var symbols []bool
	for _, s := range k.shown() {
		symbols = append(symbols, !s.Number)
	}
	return lists.Keep(feature.Recallable(trials, symbols), func(g feature.Past) bool { return k.sensor(g.Words(k)) < 0 })
}

// ends returns the remembered trials that ended before their time ran out, and whether each did so well.
func (k *knowledge) ends() (ended []*trial, well []bool) {
	ended = lists.Keep(k.Memory, func(t *trial) bool { return t.end != timedOut })
	var rewards []float64
	for _, t := range ended {
		rewards = append(rewards, t.rewards[t.ticks()-1])
	}
	usual := mean(rewards)
	for i, t := range ended {
		well = append(well, t.end == reachedGoal && k.Goal != "" || rewards[i] > usual && k.Goal == "")
	}
	return ended, well
}

// puzzle asks why trials end well or badly.
func (k *knowledge) puzzle() feature.Puzzle {
	w := k.world((*sensor).read)
	p := feature.Puzzle{Sensors: w.Sensors, Effectors: w.Effectors}
	ended, well := k.ends()
	for i, t := range ended {
		ticks := make([]feature.Tick, t.ticks()+1)
		for tick := range ticks {
			ticks[tick] = feature.Tick{Action: k.actionBefore(t, tick), Sensors: make([]string, len(w.Sensors))}
			for f := range w.Sensors {
				if x := t.row(tick)[f]; !math.IsNaN(x) {
					ticks[tick].Sensors[f] = k.Spell(f, x)
				}
			}
		}
		ticks[t.ticks()].Outcome = fmt.Sprint(well[i])
		if !p.Add(ticks) {
			break
		}
	}
	return p
}

// lastTicks are those of the trials that ended while one controller ran, with whether each ended well.
type lastTicks struct {
	task       schema.CutTask // over the present features
	candidates []schema.Measure
}

// lastTicks returns those of each controller.
func (k *knowledge) lastTicks(candidates feature.Recalled) []lastTicks {
	shown := len(k.shown())
	all := make([]lastTicks, len(k.Controllers))
	for c := range all {
		all[c].task = schema.CutTask{NoiseModel: noise, Target: schema.Variable{Size: 2}, Features: make([]schema.Measure, k.width())}
		all[c].candidates = make([]schema.Measure, len(candidates))
	}
	ended, well := k.ends()
	for i, t := range ended {
		last := t.ticks() - 1
		row, before := make([]float64, shown+len(candidates)), []float64(nil)
		for tick := range t.ticks() {
			copy(row, t.row(tick)[:shown])
			candidates.Fill(row, before, k.actionBefore(t, tick), shown)
			before = append(before[:0], row...)
		}
		l := &all[t.controllers[last]]
		l.task.Rows = append(l.task.Rows, int32(len(l.task.Rows)))
		l.task.Target.Rows = append(l.task.Target.Rows, experience.Value(1+numeric.Count(well[i])))
		for f, x := range t.row(last) {
			l.task.Features[f].Rows = append(l.task.Features[f].Rows, x)
			l.task.Features[f].Symbols = f < len(k.Sensors) && !k.Sensors[f].Number
		}
		for f, g := range candidates {
			l.candidates[f].Rows = append(l.candidates[f].Rows, row[shown+f])
			l.candidates[f].Symbols = !k.isNumber(g)
		}
	}
	return all
}

// credit splits some rows on the present features for as long as that pays, and adds what each candidate would then save.
// It returns the number of rows that end otherwise than most of their part.
func (l lastTicks) credit(rows []int32, saved []float64, depth int) (mistaken int) {
	const deepest = 4
	task := l.task
	task.Rows = rows
	if cut, score, ok := schema.BestCut(task); ok && score > 0 && depth < deepest {
		for _, passes := range []bool{false, true} {
			mistaken += l.credit(lists.Keep(rows, func(row int32) bool { return cut.Passes(task.Features[cut.Feature].Rows[row]) == passes }), saved, depth+1)
		}
		return mistaken
	}
	for i := range l.candidates {
		task.Features = l.candidates[i : i+1]
		if _, score, ok := schema.BestCut(task); ok {
			saved[i] += max(score, 0)
		}
	}
	well := len(lists.Keep(rows, func(row int32) bool { return task.Target.Rows[row] == 2 }))
	return min(well, len(rows)-well)
}
