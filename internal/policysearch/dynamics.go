package policysearch

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// Relations are fitted to so many moves or, where the sensors are few, so many values of sensors.
const sampleRows, sampleCells = 2000, 10000

// dynamics say what a move leads to, what it earns, and whether it ends the episode. They never change.
type dynamics struct {
	stateSpace
	scales  []scale // by feature of a move
	circles []circle
	// changes holds for each sensor its change or, if it has levels, the chance of each.
	changes [][]regress.Relation
	// The standard deviations of what a change leaves unexplained, and of a sensor's own error.
	processNoise, measurementNoise []float64
	// reward is that of a move that does not end its episode.
	reward  payoff
	endings []ending

	starts []state
	visits *visits
	// evidence is nil, unless plans are to stay where there have been steps.
	evidence *evidence
}

// A payoff is a relation for a reward, which lies from least to most.
type payoff struct {
	regress.Relation
	least, most float64
}

func learnPayoff(moves []*move, scales []scale, earlier regress.Relation, rng *rand.Rand) payoff {
	if len(moves) == 0 {
		return payoff{}
	}
	rewards := each(moves, rewardOf)
	return payoff{newSample(moves, scales).grow(earlier, rewards, rng), slices.Min(rewards), slices.Max(rewards)}
}

// The scales of the sensors, of all of a state's features, and of an action's parts.
func (d *dynamics) sensors() []scale  { return d.scales[:len(d.changes)] }
func (d *dynamics) features() []scale { return d.scales[:d.width()] }
func (d *dynamics) parts() []scale    { return d.givens()[d.firstPart():] }

// firstPart is the column of a move at which its action begins.
func (d *dynamics) firstPart() int { return d.width() + d.actions.traces() }

// givens are the scales of what is known before a move: the state, the traces and the action.
func (d *dynamics) givens() []scale { return d.scales[:len(d.scales)-d.width()] }

func blankDynamics(x stateSpace) *dynamics {
	n := len(x.spec.Sensors)
	return &dynamics{stateSpace: x, changes: make([][]regress.Relation, n), processNoise: make([]float64, n), measurementNoise: make([]float64, n)}
}

// learnDynamics fits the remembered moves, starting from earlier dynamics in the same space if there are any.
// The result may recall more than the space does. It is nil if there are too few moves.
func learnDynamics(x stateSpace, earlier *dynamics, rng *rand.Rand) *dynamics {
	const leastMoves = 16
	moves := x.moves()
	if len(moves) < leastMoves {
		return nil
	}
	if earlier == nil {
		earlier = blankDynamics(x)
	}
	d := blankDynamics(x)
	d.scales = measureScales(x, moves)
	d.circles = findCircles(d.sensors(), moves)
	d.visits = newVisits(d.sensors(), moves)
	d.findStarts(moves)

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
	d.estimateUnseen(moves)
	lasts := pick(varied, func(v *move) bool { return v.ends }, rng)
	others := pick(varied, func(v *move) bool { return !v.ends }, rng)
	d.reward = learnPayoff(others, d.scales, earlier.reward.Relation, rng)
	d.endings = d.learnEndings(lasts, others, rng)

	if lacking := d.lacking(varied, lasts, others, rng); len(lacking) > 0 {
		return cmp.Or(learnDynamics(x.with(lacking...), nil, rng), d)
	}
	return d
}

// estimateUnseen fills in the measurements after the moves that do not show them. An end often lies
// just beyond all that was seen, so the scales grow to hold them.
func (d *dynamics) estimateUnseen(moves []*move) {
	for f, seen := range d.sensors() {
		if seen.levels != nil {
			continue
		}
		c, s := newCircuit(d.changes[f][0]), &d.scales[f]
		low, high := seen.bounds()
		for _, v := range moves {
			if v.unseen {
				c.set(v.row)
				v.after[f] = clamp(seen.wrapped(v.before[f]+c.get(0)), low, high)
				s.low, s.high = min(s.low, v.after[f]), max(s.high, v.after[f])
			}
		}
		d.scales[len(d.givens())+f] = *s
	}
	for _, v := range moves {
		for i, g := range d.recalled {
			if v.unseen && g.Kind == feature.Change {
				v.after[len(d.changes)+i] = v.after[g.Column] - v.before[g.Column]
			}
		}
	}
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

func (d *dynamics) learnLevels(f int, varied []*move, earlier []regress.Relation, rng *rand.Rand) {
	moves := pick(varied, isSeen, rng)
	s := newSample(moves, d.givens())
	for i, level := range d.scales[f].levels {
		d.changes[f] = append(d.changes[f], s.grow(nth(earlier, i), each(moves, isAt(f, level)), rng))
	}
}

// isAt gives 1 for a move that leaves a sensor at a level, and otherwise 0.
func isAt(f int, level float64) func(*move) float64 {
	return func(v *move) float64 { return float64(numeric.Count(v.after[f] == level)) }
}

// findStarts keeps the sensors' values as trials began.
func (d *dynamics) findStarts(moves []*move) {
	for _, e := range d.episodes {
		if e.starts {
			d.starts = append(d.starts, d.complete(e.states[0]))
		}
	}
	if d.starts == nil {
		d.starts = []state{moves[0].before[:len(d.changes)]}
	}
}

// complete puts the usual value in place of a number that is missing for once.
func (d *dynamics) complete(s state) state {
	s = slices.Clone(s)
	for f, scale := range d.sensors() {
		switch {
		case !math.IsNaN(s[f]) || scale.absent:
		case d.isSymbol(f):
			s[f] = noSymbol
		case scale.levels != nil:
			s[f] = scale.low
		default:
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
	for _, c := range d.circles {
		c.project(s)
	}
	return s
}
