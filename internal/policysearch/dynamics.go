package policysearch

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

// Relations are fitted to so many moves or, where the sensors are few, so many values of sensors.
const sampleRows, sampleCells = 2000, 10000

const leastMoves = 16

// dynamics say what a move leads to, what it earns, and whether it ends the episode. They never change.
type dynamics struct {
	stateSpace
	scales  []scale // by feature of a move
	circles []circle
	// changes holds for each sensor its change or, if it has levels, the chance of each but the last.
	changes [][]bounded
	// The standard deviations of what a change leaves unexplained, and of a sensor's own error.
	processNoise, measurementNoise []float64
	// reward is that of a move that does not end its episode: either the plain one, or the change in the potential.
	reward, plain bounded
	potential     regress.Relation
	progress      *progress // or nil, if it is the plain one
	endings       []ending

	starts []state
	visits *visits
	// evidence is nil, unless plans are to stay where there have been steps.
	evidence *evidence
}

// A bounded relation is one whose values are believed only from least to most.
type bounded struct {
	regress.Relation
	least, most float64
}

func (b *bounded) of(x float64) float64 { return clamp(x, b.least, b.most) }

func blankDynamics(x stateSpace) *dynamics {
	n := len(x.spec.Sensors)
	return &dynamics{stateSpace: x, changes: make([][]bounded, n), processNoise: make([]float64, n), measurementNoise: make([]float64, n)}
}

// relation returns one of a sensor's, or the zero one.
func (d *dynamics) relation(f, i int) regress.Relation {
	if i < len(d.changes[f]) {
		return d.changes[f][i].Relation
	}
	return regress.Relation{}
}

// The scales of the sensors, of all of a state's features, and of an action's parts.
func (d *dynamics) sensors() []scale  { return d.scales[:len(d.spec.Sensors)] }
func (d *dynamics) features() []scale { return d.scales[:d.width()] }
func (d *dynamics) parts() []scale    { return d.givens()[d.firstPart():] }

// firstPart is the column of a move at which its action begins.
func (d *dynamics) firstPart() int { return d.width() + d.actions.traces() }

// givens are the scales of what is known before a move: the state, the traces and the action.
func (d *dynamics) givens() []scale { return d.scales[:len(d.scales)-d.width()] }

// learnDynamics fits the remembered moves, starting from earlier dynamics in the same space if there are any.
// The result may recall more than the space does. It is nil if there are too few moves.
func learnDynamics(x stateSpace, earlier *dynamics, rng *rand.Rand) *dynamics {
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
			d.changes[f] = d.learnLevels(f, varied, earlier, rng)
			continue
		}
		d.changes[f] = []bounded{{Relation: d.learnChange(f, runs, earlier, rng)}}
		d.measureNoise(f, moves)
	}
	d.estimateLasts(moves)
	lasts := pick(varied, func(v *move) bool { return v.ends }, rng)
	others := pick(varied, func(v *move) bool { return !v.ends }, rng)
	d.learnReward(others, earlier, rng)
	d.endings = d.learnEndings(lasts, nearMisses(others, moves, earlier.endings), rng)

	if lacking := d.lacking(varied, lasts, others, rng); len(lacking) > 0 {
		return cmp.Or(learnDynamics(d.with(lacking...), nil, rng), d)
	}
	return d
}

// estimateLasts puts the foreseen measurements in the place of those that moves do not show, or that the end
// itself has upset, as a crash does. An end often lies just beyond all that was seen, so the scales grow to hold them.
func (d *dynamics) estimateLasts(moves []*move) {
	lasts := lists.Keep(moves, func(v *move) bool { return v.unseen || v.ends })
	for f, seen := range d.sensors() {
		if seen.levels != nil {
			continue
		}
		c, s := newCircuit(d.relation(f, 0)), &d.scales[f]
		low, high := seen.bounds()
		for _, v := range lasts {
			c.set(v.row)
			foreseen := clamp(seen.wrapped(v.before[f]+c.get(0)), low, high)
			if v.unseen || math.Abs(v.after[f]-foreseen) > wild*(d.processNoise[f]+2*d.measurementNoise[f]) {
				v.after[f] = foreseen
				s.low, s.high = min(s.low, foreseen), max(s.high, foreseen)
			}
		}
		d.scales[len(d.givens())+f] = *s
	}
	for i, g := range d.recalled {
		for _, v := range lasts {
			if g.Kind == feature.Change {
				v.after[len(d.spec.Sensors)+i] = v.after[g.Column] - v.before[g.Column]
			}
		}
	}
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

// learnLevels fits the chance of each level but the last by least squares, which leaves a little where there should
// be none. So a chance counts as 0 below the least at which the level ever came, and likewise as 1.
func (d *dynamics) learnLevels(f int, varied []*move, earlier *dynamics, rng *rand.Rand) (chances []bounded) {
	moves := pick(varied, isSeen, rng)
	s, levels := newSample(moves, d.givens()), d.scales[f].levels
	for i, level := range levels[:len(levels)-1] {
		came := each(moves, isAt(f, level))
		chance := bounded{Relation: s.grow(earlier.relation(f, i), came, rng), least: 0.5, most: 0.5}
		for row, left := range s.residuals(chance.Relation, came) {
			if came[row] == 1 {
				chance.least = min(chance.least, 1-left-precision)
			} else {
				chance.most = max(chance.most, precision-left)
			}
		}
		chances = append(chances, chance)
	}
	return chances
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
		d.starts = []state{moves[0].before[:len(d.spec.Sensors)]}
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
