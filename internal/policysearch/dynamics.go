package policysearch

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// Relations are fitted to so many moves or, where the sensors are few, so many values of sensors.
const sampleRows, sampleCells = 2000, 10000

// dynamics say what a move leads to, what it earns, and whether it ends the episode. They never change.
type dynamics struct {
	scales []scale // by feature of a move
	// changes holds for each sensor its change or, if it has levels, the chance of each.
	changes [][]regress.Relation
	// The standard deviations of what a change leaves unexplained, and of a sensor's own error.
	processNoise, measurementNoise []float64
	// reward is that of a move that does not end its episode, and lies from least to most.
	reward      regress.Relation
	least, most float64
	// ends is the log odds of an end, and lasts are some moves that were one.
	ends  regress.Relation
	lasts []*move

	starts []state
	visits *visits
}

func (d *dynamics) sensors() []scale { return d.scales[:len(d.changes)] }

// learnDynamics fits the remembered moves, starting from earlier dynamics if there are any. It returns
// nil if there are too few moves.
func learnDynamics(m *memory, earlier *dynamics, rng *rand.Rand) *dynamics {
	const leastMoves = 16
	moves := m.moves()
	if len(moves) < leastMoves {
		return nil
	}
	n := len(m.spec.Sensors)
	if earlier == nil {
		earlier = &dynamics{changes: make([][]regress.Relation, n), processNoise: make([]float64, n), measurementNoise: make([]float64, n)}
	}
	d := &dynamics{scales: measureScales(m, moves), changes: make([][]regress.Relation, n), processNoise: make([]float64, n), measurementNoise: make([]float64, n)}
	d.visits = newVisits(d.sensors(), moves)
	d.findStarts(m, moves)

	runs := d.visits.rarestFirst(stretches(moves), rng)
	varied := slices.Concat(runs...)
	for f, s := range d.sensors() {
		if s.levels != nil {
			d.learnLevels(f, varied, earlier.changes[f], rng)
			continue
		}
		d.changes[f] = []regress.Relation{d.learnChange(f, runs, earlier, rng)}
		d.measureNoise(f, moves)
	}
	lasts := pick(varied, func(v *move) bool { return v.ends }, rng)
	others := pick(varied, func(v *move) bool { return !v.ends }, rng)
	if rewards := each(others, func(v *move) float64 { return v.reward }); len(rewards) > 0 {
		d.reward = newSample(others, d.scales).grow(earlier.reward, rewards, rng)
		d.least = slices.Min(rewards)
		d.most = slices.Max(rewards)
	}
	d.ends = learnEnds(slices.Concat(lasts, others), d.scales)
	d.lasts = exemplars(lasts)
	return d
}

func nth(relations []regress.Relation, i int) regress.Relation {
	if i < len(relations) {
		return relations[i]
	}
	return regress.Relation{}
}

// pick returns the first moves of some kind, as many as a sample holds, shuffled.
func pick(moves []*move, wanted func(*move) bool, rng *rand.Rand) (picked []*move) {
	for _, v := range moves {
		if wanted(v) && len(picked) < sampleRows {
			picked = append(picked, v)
		}
	}
	rng.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked
}

// givens are the scales of what is known before a move: the state, the traces and the action.
func (d *dynamics) givens() []scale { return d.scales[:len(d.scales)-len(d.changes)] }

func (d *dynamics) learnLevels(f int, varied []*move, earlier []regress.Relation, rng *rand.Rand) {
	moves := pick(varied, func(*move) bool { return true }, rng)
	s := newSample(moves, d.givens())
	for i, level := range d.scales[f].levels {
		target := each(moves, func(v *move) float64 { return float64(numeric.Count(v.after[f] == level)) })
		d.changes[f] = append(d.changes[f], s.grow(nth(earlier, i), target, rng))
	}
}

// findStarts keeps the states in which trials began, with the usual value in place of a missing one.
func (d *dynamics) findStarts(m *memory, moves []*move) {
	for _, e := range m.episodes {
		if e.starts {
			d.starts = append(d.starts, d.complete(e.states[0]))
		}
	}
	if d.starts == nil {
		d.starts = []state{moves[0].before}
	}
}

func (d *dynamics) complete(s state) state {
	s = slices.Clone(s)
	for f, scale := range d.sensors() {
		if math.IsNaN(s[f]) && scale.levels != nil {
			s[f] = scale.low
		} else if math.IsNaN(s[f]) {
			s[f] = scale.mean
		}
	}
	return s
}

// drawStart returns a state near one in which a trial began. The difference of two others says how near.
func (d *dynamics) drawStart(rng *rand.Rand) state {
	const blend = 0.3
	s := slices.Clone(oneOf(d.starts, rng))
	from := oneOf(d.starts, rng)
	to := oneOf(d.starts, rng)
	for f, scale := range d.sensors() {
		if scale.levels == nil {
			s[f] = clamp(s[f]+blend*(to[f]-from[f]), scale.low, scale.high)
		}
	}
	return s
}
