package policysearch

// Rewards. Many pay for progress: they are the change in some potential of the state, less a cost of the action.
// Fitted as such, their errors cancel out along a rollout, where those of any other relation add up.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/regress"
)

func learnPayoff(moves []*move, scales []scale, earlier regress.Relation, rng *rand.Rand) bounded {
	if len(moves) == 0 {
		return bounded{}
	}
	rewards := each(moves, rewardOf)
	return bounded{newSample(moves, scales).grow(earlier, rewards, rng), slices.Min(rewards), slices.Max(rewards)}
}

// learnReward fits that of some moves in both ways, and takes the potential unless it errs far more.
func (d *dynamics) learnReward(moves []*move, earlier *dynamics, rng *rand.Rand) {
	const far, exact = 2, 5 * precision
	d.plain = learnPayoff(moves, d.scales, earlier.plain.Relation, rng)
	d.reward = d.plain
	s, rewards := newSample(moves, d.scales), each(moves, rewardOf)
	usualError := func(r regress.Relation) float64 { return sizeAt(s.residuals(r, rewards), 0.9) }
	if d.plain.Terms == nil || usualError(d.plain.Relation) < exact*usualError(regress.Relation{Constant: stat.Mean(rewards, nil)}) {
		return
	}
	var target []float64
	for _, reward := range rewards {
		target = append(target, 0, reward)
	}
	paired := d.pairedSample(moves)
	rough := paired.grow(earlier.potential, target, rng)
	errors := paired.residuals(rough, target)
	for row, usual := 1, sizeAt(errors, 0.75); row < paired.rows; row += 2 { // the median, since half of the rows have none
		if size := math.Abs(errors[row]); size > usual && usual > 0 {
			paired.weights[row] = math.Sqrt(usual / size)
		}
	}
	d.potential = paired.grow(rough, target, rng)
	if change := d.changeIn(d.potential); usualError(change) < far*usualError(d.plain.Relation) {
		d.reward.Relation = change
		d.progress = d.newProgress(change, s)
	}
}

// pairedSample has two rows for each move, with the state before and after it, and whitens them into their difference.
func (d *dynamics) pairedSample(moves []*move) *sample {
	var pairs []*move
	for _, v := range moves {
		pairs = append(pairs, &move{row: slices.Concat(v.before, v.action)}, &move{row: slices.Concat(v.after, v.action)})
	}
	s := newSample(pairs, slices.Concat(d.features(), d.parts()))
	s.paired = d.width()
	for row := 0; row < s.rows; row += 2 {
		s.weights[row], s.carries[row+1] = 0, -1
	}
	return s
}

// changeIn rewrites a relation over a paired sample as one over a move's row.
func (d *dynamics) changeIn(potential regress.Relation) regress.Relation {
	change := regress.Relation{Constant: potential.Constant}
	for _, term := range potential.Terms {
		after, acts := slices.Clone(term.Product), false
		for i, f := range after {
			if f.Column < d.width() {
				after[i].Column += len(d.givens())
			} else {
				after[i].Column += d.actions.traces()
				acts = true
			}
		}
		change.Terms = append(change.Terms, regress.Term{Product: after, Weight: term.Weight})
		if !acts {
			change.Terms = append(change.Terms, regress.Term{Product: term.Product, Weight: -term.Weight})
		}
	}
	return change
}

// A progress is such a reward as rollouts work it out. Its potential is believed only near the values that it has had.
// To bound the reward instead would let a policy lose all at once, and win it back bit by bit.
type progress struct {
	// potential reads the state after a move, and cost its action.
	potential bounded
	cost      regress.Relation
}

func (d *dynamics) newProgress(change regress.Relation, s *sample) *progress {
	const margin = 0.05 // of the potential's range
	p := &progress{cost: regress.Relation{Constant: change.Constant}}
	for _, term := range change.Terms {
		if column := term.Product[0].Column; column >= len(d.givens()) {
			p.potential.Terms = append(p.potential.Terms, term)
		} else if column >= d.width() {
			p.cost.Terms = append(p.cost.Terms, term)
		}
	}
	negated := s.residuals(p.potential.Relation, make([]float64, s.rows))
	low, high := -slices.Max(negated), -slices.Min(negated)
	p.potential.least, p.potential.most = low-margin*(high-low), high+margin*(high-low)
	return p
}
