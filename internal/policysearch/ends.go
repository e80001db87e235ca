package policysearch

// Where episodes end, by logistic regression with a ridge penalty and forward selection. Ends are few, so
// the region's edge is uncertain, and a soft edge also tells the search which way is nearer. Ends that are
// rewarded very differently have different causes, as a landing and a crash do, so each kind has its own odds.

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/internal/mdl"
	"github.com/piaget/piaget/internal/regress"
)

const (
	mostEndTerms = 12
	// sharpness is the size expected of a weight, on a term whose spread is 1.
	sharpness = 15
	// never is log odds too low to matter.
	never = -12
)

// An ending is one kind of end.
type ending struct {
	// odds are the log odds that a move ends so, given that it ends in no better way.
	// Below their least it never does.
	odds   bounded
	reward bounded
}

// learnEndings returns the kinds of some last moves, from the best rewarded.
func (d *dynamics) learnEndings(lasts, others []*move, rng *rand.Rand) (endings []ending) {
	const wide = 1.0 / 3 // the share of the rewards' range, 0 included, that parts two kinds
	lasts = slices.SortedStableFunc(slices.Values(lasts), func(a, b *move) int { return cmp.Compare(b.reward, a.reward) })
	for from, to := 0, 1; from < len(lasts); to++ {
		if to < len(lasts) && lasts[to-1].reward-lasts[to].reward <= wide*(max(lasts[0].reward, 0)-min(lasts[len(lasts)-1].reward, 0)) {
			continue
		}
		kind := pick(lasts[from:to], func(*move) bool { return true }, rng)
		odds := d.learnOdds(kind, slices.Concat(lasts[to:], others))
		endings = append(endings, ending{odds, learnPayoff(kind, d.scales, regress.Relation{}, rng)})
		from = to
	}
	return endings
}

// nearMisses adds to some moves that went on those of the rest which earlier endings thought likeliest to end.
// Without them, a sample of the moves would make ends seem far likelier than they are.
func nearMisses(others, all []*move, earlier []ending) []*move {
	var odds []regress.Relation
	for _, e := range earlier {
		odds = append(odds, e.odds.Relation)
	}
	c := newCircuit(odds...)
	var misses []scored[*move]
	for _, v := range all {
		c.set(v.row)
		likeliest := math.Inf(-1)
		for i := range odds {
			likeliest = max(likeliest, c.get(i))
		}
		if !v.ends && likeliest > never/2 {
			misses = append(misses, scored[*move]{v, likeliest})
		}
	}
	return distinct(others, ranked(misses)[:min(len(misses), sampleRows)])
}

// learnOdds returns the log odds that a move is one of some lasts, from the action and the state after it.
func (d *dynamics) learnOdds(lasts, others []*move) bounded {
	const tried = 8 // of the candidates in a round
	s := newSample(slices.Concat(lasts, others), d.scales)
	ends := append(slices.Repeat([]float64{1}, len(lasts)), make([]float64, len(others))...)
	candidates := s.endTerms(d.firstPart(), ends)
	best := fitLogistic(nil, ends, nil)
	for len(best.terms) < mostEndTerms {
		var promising []scored[logisticTerm]
		for _, c := range candidates {
			promising = append(promising, scored[logisticTerm]{c, best.scoreStatistic(c.column, ends)})
		}
		longer, least := best, best.bits
		for _, c := range ranked(promising)[:min(tried, len(promising))] {
			o := fitLogistic(append(slices.Clip(best.terms), c), ends, best.weights)
			if bits := o.bits + c.price; bits < least {
				longer, least = o, bits
			}
		}
		// An end had a cause, though a single one cannot pay for it. So the first term is free, and the others cheap.
		if saved := best.bits - least; saved <= 0 || best.terms != nil && saved < mdl.Choice(len(candidates))/2 {
			break
		}
		best = longer
		refinements := s.refinements(best.terms[len(best.terms)-1].product, d.firstPart())
		candidates = append(candidates, s.standardised(refinements, mdl.Choice(len(refinements)+1))...)
	}
	r := regress.Relation{Constant: best.weights[0]}
	for i, t := range best.terms {
		weight := best.weights[1+i] / t.spread
		r.Terms = append(r.Terms, regress.Term{Product: t.product, Weight: weight})
		r.Constant -= weight * t.mean
	}
	// Far from all ends the fit leaves a small chance, which would add up over a trial. The more ends, the surer their edge.
	const doubt = 40
	lowest := floats.Min(best.chances[:len(lasts)])
	return bounded{r, max(min(math.Log(lowest/(1-lowest)), 0)-doubt/float64(len(lasts)), never), math.Inf(1)}
}

// A logisticTerm has a column with a mean of 0 and a spread of 1.
type logisticTerm struct {
	product      regress.Product
	column       []float64
	mean, spread float64
	price        float64 // in bits, beyond that of any term
}

// endTerms returns the features from the choice on, their products in pairs or, if they are many, with the choice,
// how far each is beyond where episodes went on, and how far it is from where they ended.
func (s *sample) endTerms(from int, ends []float64) []logisticTerm {
	const mostPaired = 16
	var terms []regress.Product
	factors := s.simplest(from)
	for i, f := range factors {
		terms = append(terms, regress.Product{f})
		for _, other := range factors[:i+1] {
			if other == f || len(factors) <= mostPaired || other.Column == from && len(factors) <= 4*mostPaired {
				terms = append(terms, regress.Product{other}.Times(f))
			}
		}
		var safe []float64
		for row, x := range s.features[f.Column] {
			if f.Shape == regress.Linear && ends[row] == 0 {
				safe = append(safe, x)
			}
		}
		if safe != nil {
			low, high := floats.Min(safe), floats.Max(safe)
			margin := (high - low) / 10
			terms = append(terms, regress.Product{shaped(regress.HingeAbove, f.Column, high-margin)}, regress.Product{shaped(regress.HingeBelow, f.Column, low+margin)},
				regress.Product{shaped(regress.Absolute, f.Column, stat.Mean(s.features[f.Column], ends))}, regress.Product{shaped(regress.Absolute, f.Column, f.Knot)})
		}
	}
	return s.standardised(terms, 0)
}

// refinements returns a term times each of the simplest factors from some column on, and times its size.
func (s *sample) refinements(t regress.Product, from int) (terms []regress.Product) {
	const mostFactors = 3
	for _, f := range s.simplest(from) {
		if len(t) < mostFactors {
			terms = append(terms, t.Times(f))
		}
		if len(t) < mostFactors && f.Shape == regress.Linear {
			terms = append(terms, t.Times(shaped(regress.Absolute, f.Column, f.Knot)))
		}
	}
	return terms
}

func (s *sample) standardised(terms []regress.Product, price float64) (candidates []logisticTerm) {
	for _, t := range terms {
		c := logisticTerm{product: t, column: s.column(t, s.rows), price: price}
		c.mean, c.spread = stat.PopMeanStdDev(c.column, nil)
		if c.spread > 0 {
			floats.AddConst(-c.mean, c.column)
			floats.Scale(1/c.spread, c.column)
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// A logistic is a fitted logistic regression.
type logistic struct {
	terms []logisticTerm
	// weights begin with the constant.
	weights []float64
	chances []float64 // by row
	bits    float64
}

func chance(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// scoreStatistic is that of the score test: about how much the fit would gain by one more term.
func (o logistic) scoreStatistic(column, ends []float64) float64 {
	var slope, weight, sum, squares float64
	for i, p := range o.chances {
		x, w := column[i], p*(1-p)
		slope += x * (ends[i] - p)
		weight += w
		sum += w * x
		squares += w * x * x
	}
	return slope * slope / (squares - sum*sum/weight + 1.0/(sharpness*sharpness))
}

func newLogistic(terms []logisticTerm, ends, weights []float64) logistic {
	o := logistic{terms: terms, weights: weights, chances: slices.Repeat(weights[:1], len(ends))}
	for i, t := range terms {
		floats.AddScaled(o.chances, weights[1+i], t.column)
	}
	nats := floats.Dot(weights[1:], weights[1:]) / (2 * sharpness * sharpness)
	for i, logOdds := range o.chances {
		o.chances[i] = 0
		if logOdds > never || ends[i] == 1 {
			o.chances[i] = chance(logOdds)
			nats += max(logOdds, 0) + math.Log1p(math.Exp(-math.Abs(logOdds))) - ends[i]*logOdds
		}
	}
	o.bits = nats / math.Ln2
	return o
}

// fitLogistic finds the weights by Newton's method, from those of the terms before the last.
func fitLogistic(terms []logisticTerm, ends, start []float64) logistic {
	const rounds, enough = 30, 0.02
	o := newLogistic(terms, ends, append(slices.Clip(start), 0))
	for range rounds {
		step, better := o.newtonStep(ends), o
		for size := 1.0; size > 0.001 && !(better.bits < o.bits); size /= 2 {
			better = newLogistic(terms, ends, floats.AddScaledTo(make([]float64, len(step)), o.weights, size, step))
		}
		if !(better.bits < o.bits-enough) {
			break
		}
		o = better
	}
	return o
}

func (o logistic) newtonStep(ends []float64) []float64 {
	const stiffness = 1.0 / (sharpness * sharpness)
	n := len(o.weights)
	slope := make([]float64, n)
	curve := make([]float64, n*n)
	x := make([]float64, n)
	for i := 1; i < n; i++ {
		slope[i] = -stiffness * o.weights[i]
		curve[i*n+i] = stiffness
	}
	for row, p := range o.chances {
		if p == 0 && ends[row] == 0 {
			continue
		}
		x[0] = 1
		for i, t := range o.terms {
			x[1+i] = t.column[row]
		}
		for i := range x {
			slope[i] += x[i] * (ends[row] - p)
			floats.AddScaled(curve[i*n:][:n], x[i]*p*(1-p), x)
		}
	}
	step := make([]float64, n)
	if mat.NewVecDense(n, step).SolveVec(mat.NewDense(n, n, curve), mat.NewVecDense(n, slope)) != nil {
		clear(step)
	}
	return step
}
